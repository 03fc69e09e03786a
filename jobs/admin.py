from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest
from django_q.admin import ScheduleAdmin
from django_q.models import Schedule

from jobs.models import Job, JobQuerySet

admin.site.unregister(Schedule)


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
    def try_now(self, request: HttpRequest, jobs: JobQuerySet) -> None:
        count = jobs.failing().hurry()
        self.message_user(request, f"{count} due now.")


@admin.register(Schedule)
class FixedScheduleAdmin(ScheduleAdmin):
    """Staff may say when a task runs next, but not what runs: a schedule can call any function on the server."""

    fields = ["name", "func", "minutes", "next_run"]
    readonly_fields = ["name", "func", "minutes"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
