"""What a worker may do in each mode, and what its result must hold. Every mode may read."""

from typing import Literal, NamedTuple


class Mode(NamedTuple):
    edit: bool
    commands: Literal["none", "verification", "approved"]
    deploy: bool
    sections: tuple[str, ...]
    right: str | None  # what the approving seat must hold in the project


MODES = {
    "plan": Mode(
        False, "none", False, ("summary", "changed_files", "implementation_plan", "risks"), None
    ),
    "think": Mode(False, "none", False, ("assumptions", "analysis", "alternatives"), None),
    "implement": Mode(True, "verification", False, ("verification",), "write"),
    "deploy": Mode(False, "approved", True, ("verification", "deploy_url"), "deploy"),
}
DEFAULT_MODE = "plan"


def guide_values() -> dict[str, object]:
    return {"modes": MODES, "default_mode": DEFAULT_MODE}
