"""Where other publishing tools put a note. Each function takes its path without `.md`."""

import re
import unicodedata
from collections.abc import Callable

_QUARTZ = str.maketrans({"&": "-and-", "%": "-percent", "?": None, "#": None})
_GARDEN = str.maketrans(
    {"&": " and ", "ß": "ss", "ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"}
)
_CAMEL_CASE = re.compile(
    r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z]{2})(?=\d)|(?<=[A-Z])(?=[A-Z][a-rt-z]|[A-Z]s[a-z])"
)


def publish_addresses(path: str) -> list[str]:
    return [path.replace(" ", "+")]


def quartz_addresses(path: str) -> list[str]:
    address = re.sub(r"\s", "-", path).translate(_QUARTZ)
    return [re.sub(r"(^|/)_?index$", "", address)]


def garden_addresses(path: str) -> list[str]:
    """With Digital Garden's "Slugify Note URL" on, and with it off."""
    parts = [_garden_slug(part) for part in path.split("/")]
    return ["/".join(parts), path] if all(parts) else [path]


def _garden_slug(name: str) -> str:
    letters = unicodedata.normalize("NFD", name.translate(_GARDEN))
    words = _CAMEL_CASE.sub(" ", "".join(c for c in letters if not unicodedata.combining(c)))
    words = re.sub(r"(?<=[a-z\d])['’]([ts])(?=\s|$)", r"\1", words.lower())
    return "-".join(re.findall(r"[a-z0-9]+", words))


SCHEMES: dict[str, Callable[[str], list[str]]] = {
    "publish": publish_addresses,
    "quartz": quartz_addresses,
    "digital-garden": garden_addresses,
}
