"""The one error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message says what was found, where, and what to do."""
