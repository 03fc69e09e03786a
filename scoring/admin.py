from django.contrib import admin

from jobs.admin import ReadOnlyAdmin
from scoring.models import Audit, Engine, Measurement, Score


@admin.register(Audit)
class AuditAdmin(ReadOnlyAdmin):
    list_display = ["judge", "version", "passed", "created_at"]


@admin.register(Engine)
class EngineAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "created_at"]


@admin.register(Measurement)
class MeasurementAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "judge", "created_at"]
    list_filter = ["kind"]
    search_fields = ["key__exact"]


@admin.register(Score)
class ScoreAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "engine", "created_at"]
    list_select_related = ["engine"]
    search_fields = ["input_hash__exact"]
