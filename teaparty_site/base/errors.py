"""Mistakes that a user can mend. The command line prints them without a traceback."""


class TeaPartyError(Exception):
    """A refusal: the call was understood and cannot be carried out."""

    exit_status = 1


class UsageError(TeaPartyError):
    """A wrong call or an unusable configuration."""

    exit_status = 2


class AttachmentVanished(TeaPartyError):
    """A file was listed, and was gone when its turn came. The one argument is its path."""

    def __str__(self) -> str:
        return f"{self.args[0]} vanished while it was being read\n  help: run the command again"
