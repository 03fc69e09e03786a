from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.core import checks

from config.checks import check_judge


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        checks.register(check_judge)


class AdminConfig(admin_apps.AdminConfig):
    default_site = "config.admin_site.AdminSite"
