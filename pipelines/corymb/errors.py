"""The errors that a caller can mend."""


class InputError(ValueError):
    """A document, an option or a file is wrong. The message names it and the cause."""


class LimitError(InputError):
    """The input is past a stated limit. The message names the limit."""
