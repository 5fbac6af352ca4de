"""The day that a query means by "today"."""

import os
from datetime import UTC, date, datetime

from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted


def current_day() -> str:
    """The day of `SOURCE_DATE_EPOCH` in UTC if that is set, else this machine's: "2026-05-18"."""
    if not (epoch := os.environ.get("SOURCE_DATE_EPOCH", "").strip()):
        return date.today().isoformat()
    try:
        return datetime.fromtimestamp(int(epoch), UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        raise UsageError(
            f"SOURCE_DATE_EPOCH is {quoted(epoch)}, which is no time\n"
            "  help: set it to whole seconds since 1970, as `date +%s` prints them, or unset it"
        ) from None
