"""A visitor's own uploads, and the link that brings another device to them."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from submissions.errors import Declined
from submissions.placing import placing_of
from submissions.uploaders import COOKIE, Uploader

PAGE_SIZE = 48


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def mine(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        response = redirect("mine")
        response.delete_cookie(COOKIE)
        return response
    if not (uploader := Uploader.of(request)):
        return render(request, "submissions/mine.html")
    entries = uploader.entries.prefetch_related("report", "score__engine", "results__board", "standing")
    page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(entry, placing_of(entry), uploader.token_for(entry)) for entry in page]
    context = {"rows": rows, "page": page, "secret": uploader.secret}
    # Setting the cookie again starts its life afresh.
    return uploader.set_cookie(render(request, "submissions/mine.html", context))


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """It asks first: a link that someone else sent would otherwise hand them this browser's uploads."""
    linked, here = Uploader(secret), Uploader.of(request)
    if here and here.hash == linked.hash:
        return redirect("mine")
    if not linked.entries.exists():
        raise Declined(404, "This link has no uploads. Copy it afresh from “Mine” on the device that has them.")
    if request.method != "POST":
        context = {"theirs": linked.entries.count(), "ours": here.entries.count() if here else 0}
        return render(request, "submissions/join.html", context)
    if here:
        linked.take_over(here)
    return linked.set_cookie(redirect("mine"))
