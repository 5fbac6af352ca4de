"""Pieces of the changes that are given to `Desk.edit`."""


def unless_there(first: str, text: str | None) -> str:
    return first if text is None else text


def ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
