from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from scoring import files
from submissions import pictures
from submissions.views.access import find_entry


@require_safe
def image(request: HttpRequest, public_id: str, image: str) -> HttpResponse:
    entry = find_entry(request, public_id)
    content_hash = entry.animation_hash if image == "animation" else entry.render_hash
    if not content_hash:
        raise Http404
    if image == "thumbnail":
        return pictures.png_response(pictures.thumbnail(content_hash))
    if image == "share":
        # The card carries the name, which staff may clear.
        key = f"share:{public_id}:{content_hash}:{entry.score_id}:{bool(entry.claimed_model)}"
        return pictures.png_response(cache.get_or_set(key, lambda: pictures.share_image(entry)) or b"")
    return pictures.png_response(files.get(content_hash))
