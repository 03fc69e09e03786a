import json
from argparse import ArgumentParser
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.core.management import CommandError

from jobs.commands import DatabaseCommand
from jobs.errors import Retry
from leaderboard.runs.drawings import DrawingRunner
from leaderboard.runs.errors import RunError
from leaderboard.runs.lineup import priced
from leaderboard.runs.terminal import confirm
from leaderboard.site_url import site_url
from scoring.audit.auditing import audit, audit_suite
from scoring.audit.drawings import DRAWINGS
from scoring.builtin import weights
from scoring.judges import choice
from scoring.judges.verdicts import JudgeClient
from scoring.models import Audit
from scoring.provider import billing, client
from scoring.provider.catalogue import listing_of
from scoring.provider.errors import ProviderError
from scoring.provider.prices import dollars
from scoring.provider.questions import Question
from scoring.provider.replies import Reply
from scoring.svg.render import RenderFault
from submissions.models import Board


@dataclass
class SpendingCap:
    limit: float
    spent: float = 0

    async def ask(self, question: Question) -> Reply:
        listing = await listing_of(question.model)
        worst_case = billing.worst_case(question, listing)
        if self.spent + worst_case > self.limit:
            raise RunError(f"The cap of {dollars(self.limit)} is reached. Run it again: stored verdicts are kept.")
        cost = None
        try:
            reply = await client.ask(question)
            cost = billing.cost_of(reply, question, listing)
        except ProviderError as error:
            cost = billing.cost_of_failure(error)
            raise
        finally:
            self.spent += worst_case if cost is None else cost
        return reply


class Command(DatabaseCommand):
    help = "Test a judge on drawings whose right order is known."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--judge", metavar="MODEL", help="a model's id, or builtin (the site's pelican judge)")
        parser.add_argument("--json", action="store_true", help="print one line of JSON per test")
        parser.add_argument("--yes", "-y", action="store_true", help="do not ask for confirmation")

    def handle(self, *args: Any, judge: str | None, yes: bool, **options: Any) -> None:
        judges = [judge] if judge else choice.wanted_for(audit_suite())
        if not judges:
            raise CommandError("This site has no judge. Name one with --judge.")
        try:
            outcome = audit(judges[0], self.client_for(judges[0], yes))
        except (ProviderError, RenderFault, Retry, RunError, weights.NoWeights) as error:
            raise CommandError(f"The audit was not finished, and nothing is held against the judge. {error}") from error
        # Boards show the outcome, and their pages are cached by revision.
        Board.objects.all().touch()
        self.show(outcome, options["json"])

    def client_for(self, judge: str, agreed: bool) -> JudgeClient:
        if judge == choice.BUILTIN:
            weights.fetch()
        if choice.is_free([judge]):
            return JudgeClient()
        [demand] = DrawingRunner(audit_suite()).judging({"judges": [judge], "runs": 1})
        estimate = priced(Counter({demand: len(DRAWINGS)}), {})
        [line] = estimate.lines
        cap = f", capped at {dollars(estimate.default_cap)}" if estimate.default_cap else ""
        self.stderr.write(f"{line.calls} calls to {judge}. Estimate: {line.cost_text}{cap}.", str)
        if (line.cost or line.unpriced) and not agreed:
            confirm()
        return JudgeClient(ask=SpendingCap(estimate.default_cap or 0).ask)

    def show(self, outcome: Audit, as_json: bool) -> None:
        for test in outcome.tests:
            if as_json:
                self.stdout.write(json.dumps({name: test[name] for name in ("test", "passed", "detail")}))
            else:
                self.stdout.write(f"{'pass' if test['passed'] else 'FAIL'}  {test['title']}. {test['detail']}")
        summary = f"{choice.judge_label(outcome.judge)} passed {outcome.passes} of {len(outcome.tests)} tests."
        pictures = f"The pictures: {site_url()}/arena/judges/#audits"
        if not outcome.passed:
            raise CommandError(f"{summary} {pictures}")
        if not as_json:
            self.stdout.write(f"{summary} {pictures}")
