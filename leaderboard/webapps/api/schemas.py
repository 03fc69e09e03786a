"""The shapes of the apps track in the API. A null figure is pending or not measured, never zero."""

from typing import Literal

from pydantic import BaseModel, Field

from leaderboard.api_pages import Next
from leaderboard.webapps.attempts import State
from leaderboard.webapps.models import Artifact
from scoring.browser.judgement import CheckResult, ProbeResult

AppSuite = Literal["apps", "apps-hard"]
Part = Literal["S", "I", "D"]
SAMPLES = "These are samples: the tasks' own references and mutants, not models."


class AppFigures(BaseModel):
    rank: int = Field(description="By Q, within this comparison. Ties share one.", examples=[1])
    S: float = Field(description="The share of checks passed.", examples=[0.9])
    I: float | None = Field(description="The share of probes passed. Null unless it is in `parts`.", examples=[0.86])  # noqa: E741
    D: float | None = Field(description="The share of design wins. Null unless it is in `parts`.", examples=[0.5])
    Q: float = Field(description="The mean over tasks of each task's mean.", examples=[0.79])
    low: float | None = Field(description="Of Q's 95% interval over tasks. Null for a single task.", examples=[0.72])
    high: float | None = Field(examples=[0.85])
    R: float = Field(description="Q less one standard deviation over attempts, averaged over tasks.", examples=[0.71])
    perfect: int = Field(description="Those among `attempts` that passed every check.", examples=[48])
    strict: int = Field(description="Strict passes among `attempts`.", examples=[61])
    attempts: int = Field(examples=[77])


class AppComparison(BaseModel):
    tasks: list[str] = Field(examples=[["combobox", "kanban"]])
    parts: list[Part] = Field(description="What was measured comparably for everyone in it.", examples=[["S", "I"]])
    order_consistency: float | None = Field(description="Of the design panel.", examples=[0.83])


class AppEvidenceCounts(BaseModel):
    generated: int = Field(examples=[77])
    qualified: int = Field(examples=[75])
    native_completed: int = Field(examples=[76])
    judged: int = Field(examples=[75])
    audited: int = Field(examples=[12])


class AppContestant(BaseModel):
    contestant: str = Field(examples=["openai/gpt-5.5@high"])
    contestant_slug: str = Field(examples=["openai-gpt-5-5-high-3fa9c1"])
    model: str = Field(description="The API id.", examples=["openai/gpt-5.5"])
    effort: str = Field(examples=["high"])
    harness: str = Field(description="Empty for one call made here.")
    harness_version: str
    seed: int | None


class AppRow(AppContestant):
    coverage: int = Field(description="Tasks on which all of its attempts have a result.", examples=[77])
    attempts: int = Field(examples=[77])
    strict: int = Field(examples=[61])
    judge_failures: int = Field(description="Results withheld until they are judged again.", examples=[0])
    evidence: AppEvidenceCounts
    full: AppFigures | None = Field(description="On the whole roster. Null until every task is judged.")
    shared: AppFigures | None = Field(description="On the shared subset. Null for one that is not yet comparable.")


class AppResults(BaseModel):
    suite: AppSuite
    demo: bool = Field(description=SAMPLES)
    roster: int = Field(description="The number of tasks.", examples=[77])
    design_panel: list[str]
    full: AppComparison
    shared: AppComparison = Field(description="The tasks that are judged for everyone compared.")
    results: list[AppRow]
    next: Next


class AppTaskSummary(BaseModel):
    task: str = Field(examples=["combobox"])
    suite: AppSuite
    title: str = Field(examples=["Destination combobox"])
    kind: Literal["html", "svg", "fullstack"]
    url: str = Field(examples=["/apps/tasks/?task=combobox"])


class AppTaskList(BaseModel):
    results: list[AppTaskSummary]


class AppAttempt(BaseModel):
    id: str = Field(examples=["k3v9x2m7q4w8zt"])
    attempt: int = Field(examples=[1])
    state: State = Field(description="Only `judged` counts.")
    ended: Artifact.Ending
    evidence: list[str] = Field(examples=[["generated", "qualified", "native_completed", "judged"]])
    S: float | None = Field(examples=[0.9])
    I: float | None = Field(examples=[1])  # noqa: E741
    D: float | None = Field(description="In the task's newest pool.")
    Q: float | None = Field(examples=[0.9])
    strict: bool | None


class AppTaskRow(AppContestant):
    figures: AppFigures | None = Field(description="Null while any of its attempts is pending.")
    attempts: list[AppAttempt]


class AppCheck(BaseModel):
    name: str = Field(examples=["matches_anywhere"])
    description: str
    critical: bool


class AppTask(AppTaskSummary):
    demo: bool = Field(description=SAMPLES)
    hash: str
    brief: str
    prompt: str = Field(description="Exactly what a model is asked.")
    checks: list[AppCheck]
    comparison: AppComparison
    results: list[AppTaskRow]
    next: Next


class AppArtifact(AppAttempt, AppContestant):
    demo: bool = Field(description=SAMPLES)
    task: str = Field(examples=["combobox"])
    suite: AppSuite
    url: str
    parts: list[Part]
    disqualification: str
    gates: list[ProbeResult]
    checks: list[CheckResult]
    probes: list[ProbeResult]
    screenshots: dict[str, str] = Field(description="URLs: `presentation`, and one for each failed check.")
    prompt: str
    source: str = Field(description="Untrusted text.")
