from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from scoring import files
from submissions import pictures
from submissions.share.cards import card_response
from submissions.share.entries import entry_card
from submissions.views.access import find_entry


@require_safe
def image(request: HttpRequest, public_id: str, image: str) -> HttpResponse:
    entry = find_entry(request, public_id)
    content_hash = entry.animation_hash if image == "animation" else entry.render_hash
    if not content_hash:
        raise Http404
    if image == "share":
        return card_response(entry_card(entry, request.GET.get("board", "")))
    try:
        content = pictures.thumbnail(content_hash) if image == "thumbnail" else files.get(content_hash)
    except FileNotFoundError:
        if image != "animation":
            raise
        # A page that is open already may still ask for it, and the still picture will do.
        content = pictures.thumbnail(entry.render_hash)
    return pictures.png_response(content)
