"""Storing collected drawings, and planning the run that judges them beside the models that were run here."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from django.db.models import Max, QuerySet
from django.utils import timezone

from leaderboard.imports.drawings.collection import CollectedDrawing, Configuration
from leaderboard.runs.drawings import DrawingRunner
from leaderboard.runs.estimates import Demand
from leaderboard.runs.models import Run, Slot
from leaderboard.runs.plans import Plan
from scoring.hashing import digest, sha256
from scoring.models import Engine
from scoring.suite import Suite
from submissions.models import Board, Contestant, Entry, Origin
from submissions.storage import create_entry


class DrawingImport:
    """`new` has the drawings that are not here yet, by their keys."""

    def __init__(self, drawings: list[CollectedDrawing], suite: Suite, source: str) -> None:
        self.runner = DrawingRunner(suite)
        self.source = source
        self.by_key = keyed(drawings)
        self.new = self.missing()

    def entries(self) -> QuerySet[Entry]:
        return Entry.objects.filter(suite=self.runner.id, contestant__source=self.source)

    def missing(self) -> dict[str, CollectedDrawing]:
        """What staff hid or deleted keeps its key, and so stays away."""
        stored = set(self.entries().values_list("call__import_key", flat=True))
        return {key: drawing for key, drawing in self.by_key.items() if key not in stored}

    def unfinished_run(self) -> Run | None:
        """One that an earlier try at this import left paused, or with failed calls."""
        owed = Slot.objects.filter(entry__in=self.entries(), entry__score=None).exclude(state=Slot.State.DONE)
        runs = [run for run, key in owed.values_list("run", "entry__call__import_key") if key in self.by_key]
        return Run.objects.filter(pk=max(runs)).first() if runs else None

    def notes(self) -> list[str]:
        hashes = {sha256(drawing.reply.encode()) for drawing in self.new.values()}
        drawn = Entry.objects.listed().filter(suite=self.runner.id, raw_hash__in=hashes, contestant__isnull=False)
        if twins := drawn.exclude(render_hash="").values("raw_hash").distinct().count():
            return [f"Already here under another name or source, and would be listed twice: {twins:,}."]
        return []

    def plan(self, run: Run) -> Plan:
        demands: Counter[Demand] = Counter()
        for task, count in Counter(drawing.task for drawing in self.new.values()).items():
            for demand in self.runner.judging(self.runner.describe(task)):
                demands[demand] += count
        summary = f"{self.runner.title}: {len(self.new):,} to judge."
        return Plan(run, summary, demands, partial(self.slots, run), self.notes())

    def enrol(self) -> dict[Configuration, Contestant]:
        """A release date fills a blank, and never replaces one that staff may have set."""
        drawings = self.by_key.values()
        released = {drawing.model: drawing.released for drawing in drawings if drawing.released}
        contestants = {}
        for who in dict.fromkeys(drawing.configuration for drawing in drawings):
            contestant = Contestant.objects.configured(**who._asdict(), source=self.source)
            if who.model in released and not contestant.released:
                contestant.released = released[who.model]
                contestant.save(update_fields=["released"])
            contestants[who] = contestant
        return contestants

    def slots(self, run: Run) -> Iterator[Slot]:
        """It stores the entries in the transaction that starts the run, so an import is whole or absent."""
        suite = self.runner.suite
        engine = Engine.objects.described(self.runner.describe(suite.tasks[0].id))
        board = Board.objects.for_engine(engine, suite=suite.id, origin=Origin.RUN)
        contestants = self.enrol()
        numbers = self.entries().values_list("contestant", "task").annotate(Max("attempt"))
        attempts = Counter({(contestant, task): last for contestant, task, last in numbers})
        # Looked up again, since the same import may have been started while this one waited for its answer.
        for key, drawing in self.missing().items():
            contestant = contestants[drawing.configuration]
            attempts[contestant.pk, drawing.task] += 1
            entry = create_entry(
                drawing.reply.encode(),
                origin=Origin.IMPORT,
                suite=suite.id,
                task=drawing.task,
                contestant=contestant,
                attempt=attempts[contestant.pk, drawing.task],
                call={**drawing.call, "import_key": key},
                cost=drawing.cost,
                created_at=drawing.drawn_at or timezone.now(),
            )
            place = {"suite": suite.id, "task": drawing.task, "engine": engine, "board": board}
            yield Slot(run=run, entry=entry, state=Slot.State.SCORE, **place)


def keyed(drawings: list[CollectedDrawing]) -> dict[str, CollectedDrawing]:
    """A drawing is known by who drew what, wherever its file lies. Identical replies are numbered."""
    seen: Counter[str] = Counter()
    by_key = {}
    for drawing in drawings:
        identity = digest([drawing.configuration, drawing.task, drawing.reply, drawing.call.get("id")])
        seen[identity] += 1
        by_key[digest([identity, seen[identity]])] = drawing
    return by_key
