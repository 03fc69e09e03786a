"""Voters, as staff see them: by hash, with their habits."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.html import format_html

from arena.exclusion import set_excluded
from arena.models import Standing, Voter
from jobs.admin import ReadOnlyAdmin
from submissions.models import Entry

VOTES_PER_PAGE = 50


def name_favourites(voters: Iterable[Voter]) -> None:
    """Put names in their habits for display, with one query for all."""
    favourites = [voter.habits["favourite"] for voter in voters if voter.habits]
    standings = Standing.objects.select_related("contestant", "entry").in_bulk([f["standing"] for f in favourites])
    for favourite in favourites:
        standing = standings.get(favourite["standing"])
        favourite["name"] = f"upload {standing.entry}" if standing and standing.entry else standing


def link_to(entry: Entry, request: HttpRequest) -> str | None:
    """A page with the drawing that this member of staff may open."""
    if entry.visibility == Entry.Visibility.DELETED:
        return None
    if admin.site.get_model_admin(Entry).has_view_permission(request):
        return reverse("admin:submissions_entry_change", args=[entry.pk])
    return entry.get_absolute_url() if entry.visibility == Entry.Visibility.VISIBLE else None


@admin.register(Voter)
class VoterAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "votes", "signs", "one_side", "one_model", "dissent", "status", "last_vote_at"]
    list_filter = ["excluded", "signs"]
    ordering = ["-signs", "-votes", "pk"]
    search_fields = ["^hash"]
    search_help_text = "The start of a voter's hash."
    actions = ["exclude_votes", "count_votes"]
    fields = ["hash", "votes", "status", "one_side", "one_model", "dissent", "last_vote_at"]
    change_form_template = "admin/voter.html"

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
            return "Not reviewed yet"
        habit = voter.habits[kind]
        text = wording.format(**habit)
        return format_html("<strong>Sign: {}</strong>", text) if habit["sign"] else text

    @admin.display(ordering="excluded")
    def status(self, voter: Voter) -> str:
        return "Excluded" if voter.excluded else "Counted"

    def one_side(self, voter: Voter) -> str:
        return self.describe(voter, "side", "{side} in {count} of {of}")

    def one_model(self, voter: Voter) -> str:
        return self.describe(voter, "favourite", "{name} won {count} of {of}")

    @admin.display(description="Against the consensus")
    def dissent(self, voter: Voter) -> str:
        return self.describe(voter, "dissent", "against it in {count} of {of}")

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request) or not (voter := self.get_object(request, object_id)):
            return super().change_view(request, object_id)
        if request.method == "POST":
            if not self.has_manage_permission(request):
                raise PermissionDenied
            # The button says which, so a double press cannot undo itself.
            if "exclude" in request.POST:
                self.exclude_votes(request, Voter.objects.filter(pk=voter.pk))
            elif "count" in request.POST:
                self.count_votes(request, Voter.objects.filter(pk=voter.pk))
            return redirect(request.get_full_path())
        log = voter.log.select_related("left__contestant", "right__contestant").order_by("-created_at")
        page = Paginator(log, VOTES_PER_PAGE).get_page(request.GET.get("page"))
        context = {
            "title": f"Voter {voter}",
            "subtitle": None,
            "page": page,
            "votes": [(vote, [(one, link_to(one, request)) for one in (vote.left, vote.right)]) for vote in page],
            "manage": self.has_manage_permission(request),
        }
        return super().change_view(request, object_id, extra_context=context)

    def change(self, request: HttpRequest, chosen: QuerySet[Voter], excluded: bool, done: str) -> None:
        voters = list(chosen.exclude(excluded=excluded))
        if not voters:
            self.message_user(request, f"{done} already. Nothing has changed.")
            return
        set_excluded({voter.pk for voter in voters}, excluded=excluded)
        for voter in voters:
            self.log_change(request, voter, f"{done}.")
        votes = sum(voter.votes for voter in voters)
        who = f"{len(voters)} voter{pluralize(len(voters))}, with {votes:,} vote{pluralize(votes)}"
        self.message_user(request, f"{done}: {who}. Elo is up to date, and the ratings follow within a minute.")

    @admin.action(description="Exclude their votes, past and future", permissions=["manage"])
    def exclude_votes(self, request: HttpRequest, voters: QuerySet[Voter]) -> None:
        self.change(request, voters, True, "Excluded")

    @admin.action(description="Count their votes again", permissions=["manage"])
    def count_votes(self, request: HttpRequest, voters: QuerySet[Voter]) -> None:
        self.change(request, voters, False, "Counted again")
