"""A small site with one of everything, including all that a stranger must not find."""

from types import SimpleNamespace

from django.utils import timezone

from arena.models import Voter
from leaderboard.evidence.snapshots import freeze
from leaderboard.runs.models import Run, Slot
from leaderboard.webapps.roster import roster
from scoring.hashing import sha256
from submissions import moderation
from submissions.addresses import salt
from submissions.listing import changing
from submissions.models import ApiKey, Entry
from submissions.storage import remove_files
from submissions.visibility import hold
from tests.support.apps import add_result, counter, restart
from tests.support.arena import cast
from tests.support.evidence import board_of, judged

APP_TITLES = ["Shown", "hidden-words"]
FATES = ["hidden", "held", "deleted", "unlisted"]


def withdraw(entry, fate):
    if fate == "held":
        with changing(entry.pk) as held:
            hold(held, "To be looked at.")
    elif fate == "unlisted":
        moderation.set_listing(entry, False)
    else:
        (moderation.hide if fate == "hidden" else moderation.delete)(entry)
    if fate == "deleted":
        remove_files(entry.pk)


def make_run(entries):
    run = Run.objects.create(
        name="first", suite="cats", contestants=["acme/large"], concurrency=1, status="paused", reason="staff-only-note"
    )
    for entry in entries:
        place = {"suite": "cats", "task": entry.task, "contestant": entry.contestant, "board": board_of(entry)}
        Slot.objects.create(run=run, engine=entry.score.engine, entry=entry, state="done", **place)
    return run


def make_world():
    """Entries are voted on and frozen first, and withdrawn afterwards."""
    restart()
    address = {"address_hash": "ab" * 16}
    uploads = [judged(marks=(n, n), claimed_model=f"Model {n}", author="Ann", **address) for n in (5, 10, 15)]
    cats = [
        judged(model, (n, 7, 8), suite="cats", task="minimal") for model, n in (("acme/large", 9), ("acme/small", 3))
    ]
    pelicans = [judged("acme/large", (n, n)) for n in (4, 8, 12, 16)]
    gone = {fate: judged(marks=(20, 20), mark=f"{fate}-words", author=f"{fate}-author") for fate in FATES}
    attempt = judged("acme/small", (10, 10, 10), suite="cats", task="minimal", mark="hidden-words")
    never = judged(marks=(25, 25), mark="unlisted-words", author="unlisted-author", wants_listing=False)
    token = "a-private-token"
    uploads[0].token_hash = sha256(token.encode())
    uploads[0].save(update_fields=["token_hash"])
    for left, right in [(uploads[0], entry) for entry in [uploads[1], *gone.values()]] + [cats, (cats[0], attempt)]:
        cast(left, right, voter=f"{right.pk:032x}"[::-1].replace("0", "c"))
    run = make_run([*cats, attempt])
    snapshots = [freeze(board_of(uploads[0])), freeze(board_of(cats[0]), run_id=run.pk), freeze(board_of(pelicans[0]))]
    task = next(iter(roster("apps")))
    app, hidden_app = (add_result("acme/large", task, source=counter(title=t)) for t in APP_TITLES)
    moderation.hide(hidden_app.entry)
    withdrawn = [*gone.values(), attempt, never]
    secrets = [value for entry in withdrawn for value in (entry.public_id, entry.raw_hash, entry.render_hash)]
    for fate, entry in [*gone.items(), ("hidden", attempt)]:
        withdraw(entry, fate)
    key, revoked = ApiKey(name="key-holder"), ApiKey(name="key-loser", revoked_at=timezone.now())
    keys = key.issue(), revoked.issue()
    secrets += [f"{fate}-{what}" for fate in FATES for what in ("words", "author")]
    secrets += [
        "private-source",
        "staff-only-note",
        hidden_app.entry.public_id,
        token,
        uploads[0].token_hash,
        *keys,
        key.hash,
        key.name,
    ]
    secrets += [*address.values(), salt().decode(), *Voter.objects.values_list("hash", flat=True)]
    examples = {
        "slug": [*(snapshot.board.slug for snapshot in snapshots), cats[0].contestant.slug],
        "id": [uploads[0].public_id, cats[0].public_id, *map(str, snapshots), "cats", str(run.pk), str(app.entry)],
        "task": [app.entry.task],
        "hash": [cats[0].score.engine.hash],
    }
    examples["board"] = examples["slug"][:-1]
    listed = Entry.objects.listed()
    return SimpleNamespace(**locals())
