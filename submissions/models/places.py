from django.db import models


class Place(models.Model):
    """One of a day's turns before a paid judge. It outlives its upload, so deleting one does not buy another."""

    day = models.DateField()
    address_hash = models.CharField(max_length=32)
    held_for = models.CharField(max_length=64, db_index=True, help_text="The hash of a file, then of its picture.")
    used = models.BooleanField(default=False, help_text="Whether the judge has been called.")

    class Meta:
        indexes = [models.Index(fields=["day", "address_hash"], name="place_of_address")]


class Charge(models.Model):
    """One call to the judge of uploads, written down before it is sent."""

    day = models.DateField(db_index=True)
    amount = models.FloatField(help_text="USD: the worst case, until the bill is known.")
    priced = models.BooleanField(help_text="Whether the judge's price was known.")
    settled = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
