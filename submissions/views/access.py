"""Who may see an entry: anyone if it is public, and its uploader while it waits for review."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from submissions.models import Entry

COOKIE = "pelicat_owner"


def owner_token(request: HttpRequest, entry: Entry) -> str:
    token = request.COOKIES.get(COOKIE) or request.headers.get("X-Entry-Token", "")
    return token if entry.is_owner(token) else ""


def remember_owner(response: HttpResponse, entry: Entry, token: str) -> HttpResponse:
    # A cookie keeps the secret out of the address bar, which people share.
    path, month = entry.get_absolute_url(), 30 * 86400
    response.set_cookie(COOKIE, token, month, path=path, secure=settings.HTTPS, httponly=True, samesite="Lax")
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
