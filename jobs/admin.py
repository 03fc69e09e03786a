from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django_q.admin import Failure, OrmQ, Schedule, Success

from jobs.models import Job

# django-q2 only carries wake-up calls; the jobs table is the one to read.
admin.site.unregister([Failure, OrmQ, Schedule, Success])


class ReadOnlyAdmin(admin.ModelAdmin):
    show_full_result_count = False
    list_per_page = 50

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_manage_permission(self, request: HttpRequest) -> bool:
        """For actions: fields are never edited, but the model's "change" permission allows these."""
        return super().has_change_permission(request)


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "queue", "batch", "due_at", "faults", "error"]
    list_filter = ["queue", ("failing_since", admin.EmptyFieldListFilter)]
    actions = ["try_now"]

    @admin.action(description="Try again now", permissions=["manage"])
    def try_now(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        count = jobs.filter(lease="", faults__gt=0).update(due_at=timezone.now())
        self.message_user(request, f"{count} due now.")
