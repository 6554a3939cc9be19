"""The error that bad input raises."""


class InputError(ValueError):
    """The data or a setting has no answer. The message names the cause and what to do.

    An explorer shows this message in place of its picture. Any other exception is a bug.
    """
