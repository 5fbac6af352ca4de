"""What a new workspace starts with: the protocol package and the seeds, in each language."""

import json
import re
from pathlib import Path
from string import Template

LANGUAGES = ("en", "zh")


def protocol_texts(language: str) -> dict[str, str]:
    """Each text by its path below `.teaparty/protocol/`, in sorted order."""
    if language not in LANGUAGES:
        raise ValueError(f"no protocol in {language!r}: choose {' or '.join(LANGUAGES)}")
    folder = Path(__file__).parent / language / "protocol"
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*.md")}
    return {path: files[path].read_text(encoding="utf-8") for path in sorted(files)}


def template(language: str, path: str, /, **values: str) -> str:
    """A seed with its `$slots` filled.

    Keep seeds terse: a sentence that two projects share is a `copied-passage` to `check`.
    """
    text = (Path(__file__).parent / language / path).read_text(encoding="utf-8")
    return Template(text).substitute(values)


def workflow(folder: str = ".") -> str:
    """The GitHub workflow for a workspace at this path in its repository."""
    text = (Path(__file__).parent / "workflows" / "teaparty.yml").read_text(encoding="utf-8")
    if folder == ".":
        return text
    defaults = f"defaults:\n  run:\n    working-directory: {scalar(folder)}\n"
    return text.replace("\njobs:\n", f"\n{defaults}\njobs:\n")


def scalar(text: str) -> str:
    """`text` as a YAML value that every reader takes for that text."""
    plain = re.fullmatch(r"[^\W\d][\w./-]*", text)
    keyword = text.lower() in ("null", "true", "false", "yes", "no", "on", "off")
    return text if plain and not keyword else json.dumps(text, ensure_ascii=False)
