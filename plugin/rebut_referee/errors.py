"""The exceptions that mean "the user can fix this"."""


class RefusalError(Exception):
    """Shown as a message and a hint, never as a traceback."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\nhint: {self.hint}" if self.hint else self.message


class EmptyTargetError(RefusalError):
    """There is nothing to review, which is neither wrong use nor a pass."""

    exit_status = 3
