"""What a new workspace starts with: the neutral protocol package, in each language."""

from pathlib import Path

LANGUAGES = ("en", "zh")


def protocol_texts(language: str) -> dict[str, str]:
    """Each text by its path below `.teaparty/protocol/`, in sorted order."""
    if language not in LANGUAGES:
        raise ValueError(f"no protocol in {language!r}: choose {' or '.join(LANGUAGES)}")
    folder = Path(__file__).parent / language / "protocol"
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*.md")}
    return {path: files[path].read_text(encoding="utf-8") for path in sorted(files)}
