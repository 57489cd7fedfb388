"""The error that users are meant to read."""


class StarTrackError(ValueError):
    """Bad input. The message names the cause and says what to do; it is shown without a traceback."""
