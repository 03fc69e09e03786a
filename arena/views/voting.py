"""The voting page: a pair, the vote, and the reveal."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from arena.ballots import SIDES, Ballot, read_ballot
from arena.dealing import deal, find_task, open_pools
from arena.models import Pool, PoolEntry, Vote
from arena.reveals import judges_choice, reveal
from arena.seen import remember, seen_by
from arena.voting import cast_vote
from submissions.addresses import address_hash
from submissions.errors import Declined
from submissions.models.suites import is_private


class PoolForm(forms.Form):
    suite = forms.SlugField(max_length=40, required=False)


def asked_suite(request: HttpRequest) -> str:
    form = PoolForm(request.GET)
    if not form.is_valid():
        raise Http404
    return form.cleaned_data["suite"]


def carried_query(request: HttpRequest) -> str:
    suite = asked_suite(request)
    return "?" + urlencode({"suite": suite}) if suite else ""


def show(
    request: HttpRequest, template: str, context: dict[str, Any], declined: Declined | None = None
) -> HttpResponse:
    query = carried_query(request)
    again = reverse("arena") + query
    # `url` is where this state can be had again, for the address bar.
    frame = {"pools": open_pools(), "suite": asked_suite(request), "query": query, "again": again, "url": again}
    response = render(request, template, {**frame, **context, "declined": declined})
    if declined:
        response.status_code = declined.status
        for name, value in declined.headers.items():
            response[name] = value
    return response


def pair_context(ballot: Ballot, pool: Pool, task: str) -> dict[str, Any]:
    sides = [
        {"name": side, "picture": ballot.image_url(side), "animation": ballot.image_url(side, "animation")}
        for side in SIDES
    ]
    return {"ballot": ballot, "pool": pool, "task": find_task(pool.suite, task), "sides": sides}


@never_cache
@require_safe
def pair(request: HttpRequest) -> HttpResponse:
    try:
        dealt = deal(asked_suite(request), seen=seen_by(request))
    except Declined:
        return show(request, "arena/empty.html", {})
    response = show(request, "arena/pair.html", pair_context(*dealt))
    remember(request, response, dealt.ballot)
    return response


@csrf_exempt
@require_POST
def vote(request: HttpRequest) -> HttpResponse:
    query = carried_query(request)
    choice = request.POST.get("choice", "").upper()
    try:
        ballot = read_ballot(request.POST.get("ballot", ""))
        if choice not in Vote.Choice.names:
            raise Declined(422, "Choose a drawing, a tie, or both bad.")
        cast_vote(ballot, choice=Vote.Choice[choice], address=address_hash(request))
    except Declined as declined:
        if declined.status == 429 and (drawing := PoolEntry.objects.filter(pk=ballot.left).first()):
            return show(request, "arena/pair.html", pair_context(ballot, drawing.pool, drawing.task), declined)
        if declined.status != 409:
            return show(request, "arena/lapsed.html", {}, declined)
        # The same choice again is a double press, or follows a lost reply. To the voter it is one vote.
        if not Vote.objects.filter(ballot=ballot.serial, choice=Vote.Choice[choice]).exists():
            return show_reveal(request, ballot, declined)
    return redirect(f"{ballot.folder}{query}#ballot")


@never_cache
@require_safe
def revealed(request: HttpRequest, token: str) -> HttpResponse:
    try:
        return show_reveal(request, read_ballot(token))
    except Declined as declined:
        return show(request, "arena/lapsed.html", {}, declined)


def show_reveal(request: HttpRequest, ballot: Ballot, declined: Declined | None = None) -> HttpResponse:
    vote = get_object_or_404(Vote.objects.select_related("pool", "left"), ballot=ballot.serial)
    if is_private(vote.pool.suite):
        return show(request, "arena/lapsed.html", {}, Declined(410, "Those drawings have been withdrawn."))
    left, right = reveal(vote)
    context = pair_context(ballot, vote.pool, vote.left.task)
    for side, drawing in zip(context["sides"], (left, right), strict=True):
        side["drawing"] = drawing
    context |= {
        "url": ballot.folder + carried_query(request),
        "vote": vote,
        "choice": Vote.Choice(vote.choice).name.lower(),
        "picks": SIDES,
        "judges": judges_choice(left, right) if left and right else None,
        "shared_board": left.board if left and right and left.board == right.board else None,
    }
    return show(request, "arena/reveal.html", context, declined)
