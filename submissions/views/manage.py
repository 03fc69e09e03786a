"""An entry's private link, and the form by which strangers report one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from submissions import moderation
from submissions.addresses import address_hash
from submissions.forms import ComplaintForm
from submissions.models import Entry
from submissions.ratelimit import limit
from submissions.uploaders import Uploader
from submissions.uploads import new_secret
from submissions.views.access import find_entry, find_own_entry, remember_owner

COMPLAINT_RATE = "20/h"


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def manage(request: HttpRequest, public_id: str, token: str) -> HttpResponse:
    action = request.POST.get("action")
    # A second press of Delete, or Back after it, finds the token already forgotten.
    if Entry.objects.filter(public_id=public_id, visibility=Entry.Visibility.DELETED).exists():
        return render(request, "submissions/deleted.html", status=200 if action == "delete" else 404)
    entry, uploader = find_own_entry(public_id, token), Uploader.of(request)
    if action == "delete":
        moderation.delete(entry)
        return render(request, "submissions/deleted.html")
    if action in {"list", "unlist"}:
        moderation.set_listing(entry, action == "list")
        return redirect(request.path)
    if action == "add":
        uploader = uploader or Uploader(new_secret())
        uploader.add(entry, token)
        return uploader.set_cookie(redirect("mine"))
    if uploader and uploader.token_for(entry):
        return render(request, "submissions/manage.html", {"entry": entry, "is_mine": True})
    return remember_owner(render(request, "submissions/manage.html", {"entry": entry}), entry, token)


@csrf_exempt
@require_POST
def complain(request: HttpRequest, public_id: str) -> HttpResponse:
    entry = find_entry(request, public_id)
    reason = ComplaintForm(request.POST).valid_data()["reason"]
    limit(request, "complaint", COMPLAINT_RATE, "That is too many reports from one address. Try later.")
    moderation.complain(entry, reason=reason, address=address_hash(request))
    return render(request, "message.html", {"title": "Reported", "text": "Thank you. Staff will look at it."})
