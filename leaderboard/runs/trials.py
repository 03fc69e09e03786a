"""Trying each judge once, so that no drawing is paid for that cannot be judged."""

from functools import cache
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw
from pydantic import BaseModel

from scoring.judges import verdicts
from scoring.provider import client
from scoring.provider.errors import CallFailed

SOURCE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><circle cx="2" cy="2" r="1" fill="orange"/></svg>'


class JudgeTrial(NamedTuple):
    """A question like those that the judge will get, about the picture of SOURCE."""

    judge: str
    system: str
    prompt: str
    form: type[BaseModel]
    images: int = 1


@cache
def picture() -> bytes:
    image, file = Image.new("RGB", (256, 256), "white"), BytesIO()
    ImageDraw.Draw(image).ellipse((64, 64, 192, 192), "orange")
    image.save(file, "PNG")
    return file.getvalue()


async def try_judge(ask: client.Ask, trial: JudgeTrial) -> None:
    """Raises ProviderError. The verdict is not stored: it would be reused, and the next run not try."""
    question = verdicts.question_for(trial.judge, trial.system, trial.prompt, (picture(),) * trial.images, trial.form)
    ask = client.LossLimit(ask)
    for _ in range(verdicts.TRIES):
        reply = await client.persist(ask, question)
        try:
            verdicts.parse(reply.text, trial.form)
        except ValueError as error:
            problem = "It ran into its output cap." if reply.cut_off else str(error)
        else:
            return
    raise CallFailed(f"{trial.judge} gave no valid verdict in {verdicts.TRIES} tries.\n{problem}")
