"""Text measured in UTF-8 bytes, as Codex measures what hooks and tools print."""


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def start_of(text: str, most: int) -> str:
    """The longest start of the text that fits in `most` bytes. No character is split."""
    return text.encode(errors="replace")[: max(most, 0)].decode(errors="ignore")
