"""The one exception that is meant for users."""


class FactmillError(Exception):
    """Something the user can mend. The message is one line that names the cause."""
