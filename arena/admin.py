"""Voters, as staff see them: by hash, with their habits."""

from collections.abc import Iterable

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from arena.exclusion import set_excluded
from arena.models import Standing, Voter
from jobs.admin import ReadOnlyAdmin

RECENT = 50


def name_favourites(voters: Iterable[Voter]) -> None:
    """Put names in their habits for display, with one query for all."""
    favourites = [voter.habits["favourite"] for voter in voters if voter.habits]
    standings = Standing.objects.select_related("contestant", "entry").in_bulk([f["standing"] for f in favourites])
    for favourite in favourites:
        standing = standings.get(favourite["standing"])
        favourite["name"] = f"upload {standing.entry}" if standing and standing.entry else standing


@admin.register(Voter)
class VoterAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "votes", "signs", "one_side", "one_model", "dissent", "excluded", "last_vote_at"]
    list_filter = ["excluded", "signs"]
    ordering = ["-signs", "-votes", "pk"]
    search_fields = ["^hash"]
    search_help_text = "The start of a voter's hash."
    actions = ["exclude_votes", "count_votes"]
    fields = ["hash", "votes", "excluded", "one_side", "one_model", "dissent", "last_vote_at", "recent_votes"]

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        changelist = super().get_changelist_instance(request)
        name_favourites(changelist.result_list)
        return changelist

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Voter | None:
        voter = super().get_object(request, object_id, from_field)
        name_favourites([voter] if voter else [])
        return voter

    def describe(self, voter: Voter, kind: str, wording: str) -> str:
        if not voter.habits:
            return "Not reviewed"
        habit = voter.habits[kind]
        text = wording.format(**habit)
        return format_html("<strong>Sign: {}</strong>", text) if habit["sign"] else text

    def one_side(self, voter: Voter) -> str:
        return self.describe(voter, "side", "{side} in {count} of {of}")

    def one_model(self, voter: Voter) -> str:
        return self.describe(voter, "favourite", "{name} won {count} of {of}")

    @admin.display(description="Against the consensus")
    def dissent(self, voter: Voter) -> str:
        return self.describe(voter, "dissent", "against it in {count} of {of}")

    def recent_votes(self, voter: Voter) -> str:
        votes = voter.log.select_related("left__contestant", "right__contestant").order_by("-created_at")[:RECENT]
        lines = (
            (f"{vote.created_at:%Y-%m-%d %H:%M:%S}", vote.left.name, vote.right.name, vote.get_choice_display())
            for vote in votes
        )
        return format_html_join("", "<p>{}: {} against {}: <b>{}</b></p>", lines)

    def change(self, request: HttpRequest, chosen: QuerySet[Voter], excluded: bool, done: str) -> None:
        voters = list(chosen.exclude(excluded=excluded))
        set_excluded({voter.pk for voter in voters}, excluded=excluded)
        for voter in voters:
            self.log_change(request, voter, f"{done}.")
        self.message_user(request, f"{done}: {len(voters)}. Elo has been replayed; the next refit does the rest.")

    @admin.action(description="Exclude their votes, past and future", permissions=["manage"])
    def exclude_votes(self, request: HttpRequest, voters: QuerySet[Voter]) -> None:
        self.change(request, voters, True, "Excluded")

    @admin.action(description="Count their votes again", permissions=["manage"])
    def count_votes(self, request: HttpRequest, voters: QuerySet[Voter]) -> None:
        self.change(request, voters, False, "Counted again")
