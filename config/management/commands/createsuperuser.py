from django.contrib.auth.management.commands import createsuperuser

from jobs.commands import DatabaseCommand


class Command(DatabaseCommand, createsuperuser.Command):
    help = "Make a login for the admin."
