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
        from config.front_page import front_page

        return super().index(request, front_page(request))

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        from submissions.ratelimit import limit

        if request.method == "POST":
            limit(request, "login", LOGIN_RATE, "Too many login attempts. Try again in {minutes} min.")
        return super().login(request, extra_context)
