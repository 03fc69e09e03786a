"""The ways a call can fail. A message's first line is fit for visitors; any others are for staff."""

from jobs.errors import Blocked, Retry


class ProviderError(Exception):
    """Any of the three kinds: CallFailed, ProviderBlocked or PassingFault."""


class CallFailed(ProviderError):
    """Trying again cannot mend it."""


class ProviderBlocked(ProviderError, Blocked):
    """A bad key, spent credit or a wrong address: every call will fail until the operator acts. The work waits."""


class ModelUnavailable(CallFailed):
    """The provider does not serve this model, or not to this account."""


class ContentFiltered(CallFailed):
    """A content filter would not let the model look at the work."""


class RequestRejected(CallFailed):
    """The provider objects to something in the request: `said` is its reason, and `parameter` what it blames."""

    def __init__(self, message: str, said: str, parameter: str) -> None:
        super().__init__(message)
        self.said, self.parameter = said, parameter


class PassingFault(ProviderError, Retry):
    """A rate limit, outage or dropped connection.

    `lost` means that the provider may have billed for it, and `cost` is that bill where it was reported.
    """

    def __init__(self, message: str, after: float = 0, *, lost: bool = False, cost: float | None = None) -> None:
        super().__init__(message, after)
        self.lost, self.cost = lost or bool(cost), cost


class Unreachable(PassingFault):
    """No API answers at the address: the server is down, or the address is wrong."""
