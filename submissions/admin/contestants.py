from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from jobs.admin import ReadOnlyAdmin
from submissions.models import Contestant


@admin.register(Contestant)
class ContestantAdmin(ReadOnlyAdmin):
    list_display = ["name", "title", "released"]
    search_fields = ["name", "title"]
    readonly_fields = ["name", "model", "effort", "harness", "harness_version", "seed", "source"]
    fields = ["title", "released", *readonly_fields]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_manage_permission(request)
