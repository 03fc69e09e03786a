"""The sample contestants, and what each of them replies."""

from collections.abc import Callable
from typing import NamedTuple

from leaderboard.imports.samples import drawings
from submissions.models import Contestant

# From a good drawing to a reply that fails, and its finish reason.
Fault = Callable[[str], tuple[str, str]]


def refuses(words: str) -> Fault:
    return lambda svg: (words, "stop")


def runs_out(svg: str) -> tuple[str, str]:
    return svg[: len(svg) * 2 // 3], "length"


def forgets_namespace(svg: str) -> tuple[str, str]:
    return svg.replace(' xmlns="http://www.w3.org/2000/svg"', ""), "stop"


def slips_in(markup: str) -> Fault:
    return lambda svg: (svg.replace("</svg>", f"  {markup}\n</svg>"), "stop")


class SampleModel(NamedTuple):
    id: str
    title: str
    draw: Callable[[str, int], str]
    # By suite, task and attempt. They show each way to score 0.
    faults: dict[tuple[str, str, int], Fault]

    def reply(self, suite: str, task: str, attempt: int, variation: int) -> tuple[str, str]:
        """The text, and its finish reason."""
        svg = self.draw(task, variation)
        fault = self.faults.get((suite, task, attempt))
        return fault(svg) if fault else (svg, "stop")


JOURNEYMAN: dict[tuple[str, str, int], Fault] = {
    ("cats", "realistic", 2): runs_out,
    ("cats", "realistic", 4): runs_out,
    ("riders", "otter", 1): slips_in('<text x="20" y="390">Otter & unicycle</text>'),
    ("riders", "otter", 3): runs_out,
    ("pelican", "pelican", 1): forgets_namespace,
    ("pelican", "pelican", 3): forgets_namespace,
    ("pelican", "pelican", 4): runs_out,
}
APPRENTICE: dict[tuple[str, str, int], Fault] = {
    ("cats", "action", 2): refuses("I cannot draw this. The cat has no helmet."),
    ("cats", "action", 4): slips_in('<g id="pedals">'),
    ("cats", "animation", 1): slips_in("<script>setInterval(wag, 100)</script>"),
    ("cats", "animation", 3): runs_out,
    ("cats", "realistic", 2): slips_in('<image href="photo-of-a-real-cat.jpg" width="400" height="400"/>'),
    ("cats", "realistic", 3): refuses("Picture, if you will, a very realistic cat."),
    ("riders", "tortoise", 2): refuses("Tortoises cannot hold a motorcycle licence, so I will have to decline."),
    ("riders", "tortoise", 3): runs_out,
    ("riders", "llama", 1): slips_in('<circle r="4" r="5"/>'),
    ("riders", "llama", 4): refuses("Here is a description of the llama instead: tall."),
    ("pelican", "pelican", 2): refuses("Pelicans cannot ride bicycles. Would a diagram of a bicycle help?"),
    ("pelican", "pelican", 3): slips_in('<g id="wings">'),
}
MODELS = [
    SampleModel("demo/master", "Sample Master", drawings.fine, {}),
    SampleModel("demo/journeyman", "Sample Journeyman", drawings.plain, JOURNEYMAN),
    SampleModel("demo/apprentice", "Sample Apprentice", drawings.rough, APPRENTICE),
]


def sample_contestant(model: str, title: str) -> Contestant:
    contestant = Contestant.objects.configured(model)
    contestant.sample, contestant.title = True, title
    contestant.save(update_fields=["sample", "title"])
    return contestant
