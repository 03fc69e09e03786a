from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

LOGIN_RATE = "10/15m"


class AdminSite(admin.AdminSite):
    site_header = site_title = "Pelicat admin"
    index_title = "Today"
    index_template = "admin/today.html"

    # Django loads this module before any model, hence the late imports.

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        from config.health import overview

        return super().index(request, overview())

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        from submissions.errors import Declined
        from submissions.ratelimit import seconds_to_wait

        if request.method == "POST" and (wait := seconds_to_wait(request, "login", LOGIN_RATE)):
            raise Declined(429, f"Too many login attempts. Try again in {-(-wait // 60)} min.", retry_after=wait)
        return super().login(request, extra_context)
