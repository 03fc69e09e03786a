class Refusal(Exception):
    """A drawing that cannot be scored.

    `message` gives the cause, the line where there is one, and the fix. It may be shown to anyone. `quote` is text from
    the file, so it and the whole `str()` are for the sender only.
    """

    def __init__(self, code: str, message: str, quote: str = "") -> None:
        super().__init__(code, message, quote)
        self.code = code
        self.message = message
        self.quote = quote

    def __str__(self) -> str:
        return f"{self.message} ({self.quote})" if self.quote else self.message
