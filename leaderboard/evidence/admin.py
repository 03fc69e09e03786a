from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from jobs.admin import ReadOnlyAdmin
from leaderboard.evidence.models import Snapshot
from leaderboard.evidence.snapshots import freeze
from submissions.models import Board
from submissions.models.boards import BoardQuerySet


@admin.register(Board)
class BoardAdmin(ReadOnlyAdmin):
    list_display = ["slug", "name", "ready", "updated_at"]
    list_filter = ["suite", "origin"]
    actions = ["take_snapshot", "mark_ready"]

    @admin.action(description="Make current, although it ranks fewer than the board before", permissions=["manage"])
    def mark_ready(self, request: HttpRequest, boards: BoardQuerySet) -> None:
        boards.update(ready=True)
        boards.touch()
        self.message_user(request, "Each now replaces the earlier boards of its suite, once it ranks anything.")

    @admin.action(description="Freeze as a snapshot", permissions=["manage"])
    def take_snapshot(self, request: HttpRequest, boards: QuerySet[Board]) -> None:
        for board in boards:
            if snapshot := freeze(board):
                link = format_html('{} is frozen as <a href="{}">{}</a>.', board, snapshot.get_absolute_url(), snapshot)
                self.message_user(request, link)
            else:
                self.message_user(request, f"{board} has no results to freeze, or only samples.", messages.WARNING)


@admin.register(Snapshot)
class SnapshotAdmin(ReadOnlyAdmin):
    exclude = ["rows"]
    list_display = ["public_id", "board", "run", "size", "fingerprint", "created_at"]
    list_select_related = ["board", "run"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Snapshot]:
        return super().get_queryset(request).defer("rows")
