class Refusal(Exception):
    """A drawing that cannot be scored. The message gives the cause, the line where there is one, and the fix."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
