"""Errors that reach the operator as one sentence, never as a traceback."""


class UserError(Exception):
    """Something the operator can put right. The message says what, and how."""


class UnreadableError(UserError):
    """A camera's file cannot be read. The message is the reason listed under problems."""


class CancelledError(Exception):
    """The operator stopped a job."""
