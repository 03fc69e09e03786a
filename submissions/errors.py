class Declined(Exception):
    """A request that we turn down, with the HTTP status and the words for the visitor."""

    def __init__(self, status: int, message: str, *, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status = status
        self.headers = {"Retry-After": str(retry_after)} if retry_after else {}
