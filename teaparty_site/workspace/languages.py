"""`lang` and `translation_of` in a note's header."""

import re
from urllib.parse import unquote

from teaparty_site.base.data import Table, as_text
from teaparty_site.base.findings import Problem, quoted
from teaparty_site.base.names import nfc, word
from teaparty_site.notes.inline import uncommented

_NAMES = {"cn": "zh", "中文": "zh", "chinese": "zh", "english": "en"}
_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8}){0,3}")


def read_language(header: Table, problems: list[Problem]) -> str:
    """The tag in its usual spelling: `zh_cn` gives `zh-CN`."""
    entry = header.find("lang")
    if not entry or not (typed := uncommented(as_text(entry.value)).strip()):
        return ""
    tag = _NAMES.get(word(typed), word(typed)).replace("_", "-")
    if not _TAG.fullmatch(tag):
        message = f"`lang` holds {quoted(typed)}, which is no language's code, and is ignored"
        problems.append(Problem(entry.line, "bad-header", message, "write `en`, `zh` or the like"))
        return ""
    language, *rest = tag.split("-")
    return "-".join([language, *(p.upper() if len(p) == 2 else p.title() for p in rest)])


def read_original(header: Table) -> str:
    """The note that this one translates, from a path, a name or a link."""
    value = header.get("translation_of", "translation-of")
    while isinstance(value, list) and value:  # YAML reads an unquoted `[[link]]` as two lists
        value = value[0]
    typed = uncommented(as_text(value)).strip()
    if link := re.fullmatch(r"\[[^\]]*\]\((.*)\)", typed):
        typed = unquote(link[1].strip("<>"))
    return nfc(re.split("[|#]", typed.removeprefix("[[").removesuffix("]]"))[0].strip())
