"""What has gone wrong in a team since the last look."""

from datetime import datetime

from teaparty_site.base.disk import cache_folder, locked, write_atomically
from teaparty_site.base.names import digest
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.team.model import Alert, Team


def new_alerts(actor: ActingSeat, team: Team, now: datetime) -> list[Alert]:
    """Each is reported once to a seat, and again if it clears and comes back."""
    file = cache_folder(actor.root) / f"patrol-{digest(repr((actor.seat, team.folder)), 16)}"
    alerts = {digest(repr(alert)).encode(): alert for alert in team.alerts(now)}
    with locked(file.with_suffix(".lock")):
        reported = set(file.read_bytes().split()) if file.exists() else set()
        write_atomically(file, b"\n".join(alerts), 0o600)
    return [alert for key, alert in alerts.items() if key not in reported]
