"""What a call can cost before it is sent, and what it counts as afterwards."""

from scoring.provider.catalogue import Listing
from scoring.provider.errors import PassingFault, ProviderError
from scoring.provider.providers import provider_of
from scoring.provider.questions import Question, output_cap
from scoring.provider.replies import Reply

IMAGE_TOKENS = 5000
FRAMING_TOKENS = 100


def lacks_price(model: str, listing: Listing) -> bool:
    """Whether no budget could hold for it. A server on this machine that lists no prices is taken to be free."""
    return not listing.price and (listing.sold or not provider_of(model).on_this_machine)


def worst_case(question: Question, listing: Listing) -> float:
    if not listing.price:
        return 0
    # No tokenizer makes more than a token of each byte.
    text = f"{question.system}{question.prompt}{question.schema or ''}".encode()
    prompt_tokens = len(text) + FRAMING_TOKENS + IMAGE_TOKENS * len(question.images)
    return listing.price.of(prompt_tokens, output_cap(question, listing), len(question.images))


def listed_cost(reply: Reply, question: Question, listing: Listing) -> float | None:
    """The reply's tokens at list price."""
    if not listing.price or reply.prompt_tokens is None or reply.completion_tokens is None:
        return None
    return listing.price.of(reply.prompt_tokens, reply.completion_tokens, len(question.images))


def cost_of(reply: Reply, question: Question, listing: Listing) -> float | None:
    """None when nothing says, and the call must count as its worst case."""
    if reply.cost is not None:
        return reply.cost
    # An error that refuses the prompt is not billed.
    return 0 if reply.finish == "refusal" else listed_cost(reply, question, listing)


def cost_of_failure(error: ProviderError) -> float | None:
    return error.cost if isinstance(error, PassingFault) and error.lost else 0
