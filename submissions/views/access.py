"""Who may see an entry: anyone if it is public, and its uploader while it waits for review."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from submissions.models import Entry
from submissions.uploaders import Uploader

# Set by an entry's private link, for that entry's pages alone.
COOKIE = "pelicat_owner"
COOKIE_SECONDS = 30 * 86_400


def owner_token(request: HttpRequest, entry: Entry) -> str:
    """The entry's token, if this visitor uploaded it or holds its private link."""
    uploader = Uploader.of(request)
    offered = [
        uploader.token_for(entry) if uploader else "",
        request.COOKIES.get(COOKIE, ""),
        request.headers.get("X-Entry-Token", ""),
    ]
    return next((token for token in offered if entry.is_owner(token)), "")


def remember_owner(response: HttpResponse, entry: Entry, token: str) -> HttpResponse:
    # A cookie keeps the secret out of the address bar, which people share.
    path = entry.get_absolute_url()
    response.set_cookie(COOKIE, token, COOKIE_SECONDS, path=path, secure=settings.HTTPS, httponly=True, samesite="Lax")
    return response


def may_see(request: HttpRequest, entry: Entry) -> bool:
    if entry.visibility == Entry.Visibility.HELD:
        return bool(owner_token(request, entry))
    return entry.visibility == Entry.Visibility.VISIBLE


def find_entry(request: HttpRequest, public_id: str) -> Entry:
    entry = get_object_or_404(Entry.objects.open_to(request.user), public_id=public_id)
    if not may_see(request, entry):
        raise Http404
    return entry


def find_own_entry(public_id: str, token: str) -> Entry:
    entry = get_object_or_404(Entry.objects.here(), public_id=public_id)
    if not entry.is_owner(token):
        raise Http404
    return entry
