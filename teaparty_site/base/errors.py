"""Mistakes that a user can mend. The command line prints them without a traceback."""


class TeaPartyError(Exception):
    """A refusal: the call was understood and cannot be carried out."""

    exit_status = 1


class UsageError(TeaPartyError):
    """A wrong call or an unusable configuration."""

    exit_status = 2
