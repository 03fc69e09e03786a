from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone

from jobs.admin import ReadOnlyAdmin
from submissions.keys import KEY_FACTOR
from submissions.models import ApiKey


@admin.register(ApiKey)
class ApiKeyAdmin(ReadOnlyAdmin):
    list_display = ["name", "ending", "created_at", "revoked_at"]
    list_display_links = None
    list_filter = [("revoked_at", admin.EmptyFieldListFilter)]
    search_fields = ["name", "ending"]
    fields = ["name"]
    actions = ["revoke"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return admin.ModelAdmin.has_add_permission(self, request)

    def save_model(self, request: HttpRequest, obj: ApiKey, form: ModelForm, change: bool) -> None:
        vars(obj)["secret"] = obj.issue()

    def response_add(self, request: HttpRequest, obj: ApiKey, post_url_continue: str | None = None) -> HttpResponse:
        # A page of its own, because a message would leave the secret in a cookie or a session.
        context = {"title": f"The key for {obj}", "secret": vars(obj)["secret"], "factor": KEY_FACTOR}
        return TemplateResponse(request, "admin/new_key.html", self.admin_site.each_context(request) | context)

    @admin.action(description="Revoke", permissions=["manage"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        count = keys.filter(revoked_at=None).update(revoked_at=timezone.now())
        self.message_user(request, f"{count} revoked.")
