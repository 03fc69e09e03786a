"""The model names that the upload form suggests."""

from collections import Counter

from submissions.models import Contestant, Entry, Origin
from submissions.names import model_key
from submissions.uploads import SUITE

RECENT_UPLOADS, MOST_NAMES = 500, 200


def known_models() -> list[str]:
    """One spelling of each: the operator's if it has run the model, or else the commonest among listed uploads."""
    contestants = Contestant.objects.listed().filter(sample=False).order_by("-pk")
    uploads = Entry.objects.listed().newest_of_kind(SUITE, Origin.UPLOAD, Entry.Outcome.VALID)
    recent = uploads.filter(sample=False)[:RECENT_UPLOADS]
    typed = Counter(recent.values_list("claimed_model", flat=True))
    names = [*contestants.values_list("model", flat=True)[:MOST_NAMES], *(name for name, _ in typed.most_common())]
    spellings: dict[str, str] = {}
    for name in filter(None, names):
        spellings.setdefault(model_key(name), name)
    return sorted(list(spellings.values())[:MOST_NAMES], key=str.casefold)
