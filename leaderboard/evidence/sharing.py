"""A snapshot's rows by the names that pages use, and its share image."""

from django.contrib.humanize.templatetags.humanize import ordinal

from leaderboard.evidence.models import Snapshot
from leaderboard.evidence.records import Json
from leaderboard.evidence.snapshots import frozen_contestants, frozen_uploads
from submissions.models import Contestant, Entry, Origin
from submissions.share.cards import MOST_ITEMS, Card, CardItem
from submissions.templatetags.pelicat import figure


def with_labels(rows: list[Json]) -> list[Json]:
    contestants = Contestant.objects.filter(slug__in=[row.get("contestant_slug", "") for row in rows])
    labels = {contestant.slug: contestant.label for contestant in contestants}
    return [{**row, "label": labels.get(row.get("contestant_slug", ""), row["contestant"])} for row in rows]


def snapshot_card(snapshot: Snapshot) -> Card:
    uploads = snapshot.board.origin == Origin.UPLOAD
    rows = frozen_uploads(snapshot, None, MOST_ITEMS)[0] if uploads else frozen_contestants(snapshot)[:MOST_ITEMS]
    entries = Entry.objects.public().filter(public_id__in=[row["entry"] for row in rows])
    pictures = dict(entries.values_list("public_id", "render_hash"))

    def item(row: Json) -> CardItem:
        place = str(ordinal(row["rank"])) if row["rank"] else "Not ranked"
        source = "self-reported" if uploads else row.get("source") and f"from {row['source']}"
        return CardItem(
            name=row["label"] or "Withdrawn since",
            figure=figure(row["score"], 0 if uploads else 1),
            value=row["score"] or 0,
            low=row["low"],
            high=row["high"],
            note=f"{place} · {source}" if source else place,
            picture=pictures.get(row["entry"], ""),
        )

    day = snapshot.created_at
    return Card(f"As it stood on {day.day} {day:%B %Y}", snapshot.board.name, list(map(item, with_labels(rows))))
