"""Laying out a board's scores against release date, and against cost."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.text import Truncator

from leaderboard.boards.axes import ChartAxis, cost_axis, date_axis, score_axis
from leaderboard.boards.calls import usd
from leaderboard.boards.standings import Row
from leaderboard.boards.tally import Estimate
from submissions.share.lettering import width_of
from submissions.templatetags.pelicat import figure

COLOURS = 7
FONT_SIZE, LINE, RADIUS = 13, 16, 6


class Frame(NamedTuple):
    """A chart is laid out twice, since labels that are shrunk to fit a phone cannot be read."""

    name: str
    width: int
    height: int
    most_ticks: int
    most_labels: int
    longest_label: int


FRAMES = [Frame("wide", 1040, 460, 9, 30, 40), Frame("narrow", 350, 380, 4, 20, 24)]


class Rectangle(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Rectangle") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def holds(self, other: "Rectangle") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


class Datum(NamedTuple):
    """`along` is its release date's ordinal, or its cost. Each of the commonest makers has a `colour`."""

    row: Row
    score: Estimate
    along: float
    tooltip: str
    colour: int


class Dot(NamedTuple):
    datum: Datum
    x: float
    y: float


class Label(NamedTuple):
    text: str
    x: float
    y: float
    anchor: str


class Layout(NamedTuple):
    frame: Frame
    area: Rectangle
    across: list[tuple[float, str]]
    up: list[tuple[float, str]]
    dots: list[Dot]
    whiskers: str
    lines: list[tuple[int | None, str]]  # a colour and a path
    labels: list[Label]


@dataclass(frozen=True)
class Chart:
    """`left_out` counts the ranked rows that lack the figure."""

    caption: str
    layouts: list[Layout]
    makers: list[tuple[int, str]]
    size: int
    left_out: int


def records_among(data: Sequence[Datum]) -> list[Datum]:
    """Those that outscore everything earlier, or cheaper."""
    records: list[Datum] = []
    for datum in sorted(data, key=lambda datum: (datum.along, -datum.score.value)):
        if not records or datum.score.value > records[-1].score.value:
            records.append(datum)
    return records


def places_around(dot: Dot, text: str) -> Iterator[tuple[Rectangle, Label]]:
    """Where its label could go, the best first. The measuring font is wider than the page's, which leaves slack."""
    width, gap = width_of(text, FONT_SIZE), RADIUS + 3
    level, above, below = dot.y - LINE / 2, dot.y - RADIUS - LINE, dot.y + RADIUS
    beside = [(dot.x + gap, level, "start"), (dot.x - gap, level, "end")]
    over = [(dot.x, top, anchor) for anchor in ("middle", "end", "start") for top in (above, below)]
    for x, top, anchor in beside + over:
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        yield Rectangle(left, top, left + width, top + LINE), Label(text, round(x, 1), round(top + 12, 1), anchor)


def place_labels(dots: list[Dot], frame: Frame, area: Rectangle) -> list[Label]:
    """In the order given. One that would cover a dot or another label is left out."""
    # A label keeps well clear of other dots, or it would seem to be theirs.
    taken = [Rectangle(dot.x - 2 * RADIUS, dot.y - RADIUS, dot.x + 2 * RADIUS, dot.y + RADIUS) for dot in dots]
    labels = []
    for dot, own in zip(dots[: frame.most_labels], taken.copy(), strict=False):
        near = [box for box in taken if box is not own and abs(box.top - dot.y) < 3 * LINE]
        name = dot.datum.row.name if dot.datum.row.contestant.title else dot.datum.row.name.split("/", 1)[-1]
        for box, label in places_around(dot, Truncator(name).chars(frame.longest_label)):
            if area.holds(box) and not any(map(box.meets, near)):
                taken.append(box)
                labels.append(label)
                break
    return labels


def lay_out(data: list[Datum], lines: dict[int | None, list[Datum]], across: ChartAxis, frame: Frame) -> Layout:
    area = Rectangle(32, 4, frame.width - 8, frame.height - 48)
    up = score_axis([datum.score for datum in data])

    def x_at(share: float) -> float:
        return round(area.left + (area.right - area.left) * share, 1)

    def y_at(share: float) -> float:
        return round(area.bottom - (area.bottom - area.top) * min(max(share, 0), 1), 1)

    def dot(datum: Datum) -> Dot:
        return Dot(datum, x_at(across.share(datum.along)), y_at(up.share(datum.score.value)))

    def whisker(one: Dot) -> str:
        score = one.datum.score
        return f"M{one.x} {y_at(up.share(score.low or 0))}V{y_at(up.share(score.high or 0))}"

    dots = list(map(dot, data))
    return Layout(
        frame=frame,
        area=area,
        across=[(x_at(share), text) for share, text in across.ticks],
        up=[(y_at(share), text) for share, text in up.ticks],
        dots=dots,
        whiskers="".join(map(whisker, dots)),
        lines=[(colour, " ".join(f"{one.x},{one.y}" for one in map(dot, line))) for colour, line in lines.items()],
        labels=place_labels(dots, frame, area),
    )


def colours_of(rows: Sequence[Row]) -> dict[str, int]:
    """From 1, for the makers with the most models. The rest share 0."""
    makers = Counter(row.contestant.maker for row in rows)
    del makers[""]
    return {maker: colour for colour, (maker, _) in enumerate(makers.most_common(COLOURS), 1)}


def chart(
    rows: Sequence[Row],
    figure_of: Callable[[Row], tuple[float, str] | None],
    axis_of: Callable[[Sequence[float], int], ChartAxis],
    caption: str,
    *,
    line_for_each_maker: bool,
) -> Chart | None:
    colours, ranked, data = colours_of(rows), [row for row in rows if row.score], []
    for row in ranked:
        if row.score and (known := figure_of(row)):
            tooltip = f"{row.contestant.sourced_label}: {figure(row.score.value)}, {known[1]}"
            data.append(Datum(row, row.score, known[0], tooltip, colours.get(row.contestant.maker, 0)))
    if not data:
        return None
    records, used = records_among(data), {datum.colour for datum in data}
    lines: dict[int | None, list[Datum]] = {None: records}
    if line_for_each_maker:
        lines = {colour: records_among([one for one in data if one.colour == colour]) for colour in used - {0}}
    # Records are labelled first, and then the rest from the best down.
    record_ids = {datum.row.contestant.pk for datum in records}
    data.sort(key=lambda datum: datum.row.contestant.pk not in record_ids)
    values = [datum.along for datum in data]
    return Chart(
        caption=caption,
        layouts=[lay_out(data, lines, axis_of(values, frame.most_ticks), frame) for frame in FRAMES],
        makers=[(colour, maker) for maker, colour in [*colours.items(), ("others", 0)] if colour in used],
        size=len(data),
        left_out=len(ranked) - len(data),
    )


def release_chart(rows: Sequence[Row]) -> Chart | None:
    def released(row: Row) -> tuple[float, str] | None:
        day = row.contestant.released
        return (day.toordinal(), f"released {day.day} {day:%b %Y}") if day else None

    return chart(rows, released, date_axis, "Release date", line_for_each_maker=True)


def cost_chart(rows: Sequence[Row]) -> Chart | None:
    def cost(row: Row) -> tuple[float, str] | None:
        return None if row.cost is None else (row.cost, f"{usd(row.cost)} a drawing")

    return chart(rows, cost, cost_axis, "Cost of one drawing, on a logarithmic scale", line_for_each_maker=False)
