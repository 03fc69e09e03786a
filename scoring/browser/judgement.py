"""The record of judging one artifact. It round-trips through JSON; screenshots travel beside it."""

from pydantic import BaseModel, ConfigDict, Field

PRESENTATION = "presentation"


class FrozenModel(BaseModel):
    model_config = ConfigDict(frozen=True)


class CheckResult(FrozenModel):
    name: str
    description: str
    critical: bool
    passed: bool
    what: str = ""
    expected: str = ""
    seen: str = ""
    steps: list[str] = []
    line: int | None = None

    @property
    def message(self) -> str:
        return "" if self.passed else f"{self.what}: expected {self.expected}, saw {self.seen}"


class ProbeResult(FrozenModel):
    """A gate or a probe. `passed` is None where a probe does not apply."""

    name: str
    passed: bool | None
    detail: str = ""


class Judgement(FrozenModel):
    task: str
    task_hash: str
    gates: list[ProbeResult]
    checks: list[CheckResult]
    probes: list[ProbeResult]
    # Why the steps that set the scene for the screenshot and the probes stopped early, if they did.
    scene_failure: str = ""
    # JPEG files: PRESENTATION, and one under the name of each failed check whose page could still be drawn.
    screenshots: dict[str, bytes] = Field(default={}, exclude=True, repr=False)

    @property
    def specified(self) -> float:
        """S: the share of checks passed."""
        return sum(check.passed for check in self.checks) / len(self.checks)

    @property
    def implicit(self) -> float | None:
        """I: the share of applicable probes passed."""
        applicable = [probe.passed for probe in self.probes if probe.passed is not None]
        return sum(applicable) / len(applicable) if applicable else None

    @property
    def strict(self) -> bool:
        return all(gate.passed for gate in self.gates) and all(check.passed for check in self.checks if check.critical)
