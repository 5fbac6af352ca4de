"""Each guard on what seats or runs share, and a way to take it out of the running code.

A guard is found by a pattern of its own source, in whichever file and function it stands. If you
reword a guard, reword its pattern; if you delete the sharing that it guards, delete its row.
"""

import inspect
import re
from functools import cache, reduce
from importlib import import_module
from pathlib import Path
from types import CodeType
from typing import NamedTuple

import teaparty_site

PACKAGE = Path(teaparty_site.__file__).parent


class Guard(NamedTuple):
    command: str  # `build` or `serve`
    change: str  # the edit after which that command goes wrong without it
    edits: dict[str, str]  # patterns and their replacements; the first finds the file


GUARDS = {
    # Among the seats of one build.
    "search entries are not shared under redact": Guard("build", "nothing", {r"None if [\w.]+\.redact else (\w+)": r"\1"}),
    "a note's memo is not shared under redact": Guard("build", "nothing", {r"\{\} if [\w.]+\.redact else (\w+\.memo)": r"\1"}),
    "a resolver is shared only for equal names": Guard("build", "nothing", {r" if \w+\.names == names": ""}),
    "a note has a variant for each set of hidden passages": Guard("build", "nothing", {r"(key = )hidden, (\w+)": r"\1\2"}),
    "a document belongs to a variant, not to a path": Guard("build", "nothing", {r"(setdefault\(\(note)\.source\.text(, note\.dialect\))": r"\1.path\2"}),
    "a worker starts afresh for each seat": Guard("build", "nothing", {r"self\._current\.links is not \w+": "False"}),
    "each seat has its own index": Guard("build", "nothing", {r'("recall" / digest\()seat': r'\1""'}),
    "an index entry's stamp covers what links find": Guard("build", "note closed", {r'\w+\(view\) if [\w.]+\.redact else ""': '""'}),
    "a kept stamp is checked against the seat's links": Guard("build", "note closed", {r" or \w+\[0\] != \(projects, targets\)": ""}),
    "a segment is borrowed only if the seat reads all of it": Guard("build", "many facts", {r"all\(\w+\.stamp in missing for [^)]+\)": "True", r"del missing\[(\w+\.stamp)\]": r"missing.pop(\1, None)"}),
    "a vector is shared only for the same text": Guard("build", "meaning on", {r"(blake2b\()self\.text": r"\1str(self.start)"}),
    # From one build to the next.
    "a segment is kept only if the seat still reads all of it": Guard("build", "fact closed", {r"all\(\w+\.stamp in makers for [^)]+\)": "True", r"del missing\[(\w+\.stamp)\]": r"missing.pop(\1, None)"}),
    "an index is kept only for the same workspace": Guard("build", "prose", {r"return state, (zlib)": r'return "", \1'}),
    "a site is kept only for the same workspace": Guard("build", "prose", {r" and \w+\[0\] == self\._fingerprint": ""}),
    "the fingerprint covers the policy": Guard("build", "deny added", {r"\[self\._listed\.config, ": "["}),
    "the fingerprint covers the files' names": Guard("build", "note renamed", {r"\*listing\.files, (\*digests)": r"\1"}),
    "a parsed file's key covers the shown properties": Guard("build", "property hidden", {r"(repr\(\()config\.hidden_properties, ": r"\1"}),
    "a parsed file's key covers redaction": Guard("build", "redaction off", {r"(repr\(\(config\.hidden_properties,) config\.dialect\.redact,": r"\1"}),
    "a document's key covers the dialect": Guard("build", "line breaks", {r"repr\(tuple\(how\)\)": '""'}),
    "the frame's key covers the site's name": Guard("build", "site renamed", {r"(repr\(\()settings\.name, ": r"\1"}),
    "an old file is reused only if its bytes are the same": Guard("build", "title", {r"read_file\(old, len\(data\)\) != data": "False"}),
    # From one edit to the next, under `serve`.
    "decisions are carried only under the same policy": Guard("serve", "deny added", {r"\w+\.config\.digest != \w+\.config\.digest": "False"}),
    "decisions are carried only for the same files": Guard("serve", "note deleted", {r"\w+\.files != old\.files": "False"}),
    "decisions are carried only for the same projects": Guard("serve", "project closed", {r"\((\w+)\.projects, (\1\.records\) != \()\w+\.projects, ": r"(\2"}),
    "decisions are carried only for the same records": Guard("serve", "fact closed", {r"(\((\w+)\.projects), \2\.records(\) != \(\w+\.projects), \w+\.records": r"\1\3"}),
    "decisions are carried only for the same header": Guard("serve", "note closed", {r"note\.statement,(\s+note\.problems,)": r"\1"}),
    "decisions are carried only for the same callouts": Guard("serve", "callout misspelt", {r"\{passage\.seats for passage in note\.passages\}": "None"}),
    "a lent resolver knows the aliases": Guard("serve", "alias removed", {r"(\w+)\.names == names": r"\1.names._replace(aliases=names.aliases) == names"}),
    "a note's kept targets are of this very text": Guard("serve", "prose", {r"(_targets\.get\(.*\s+if \w+ is None) or \w+\[0\] is not note": r"\1"}),
    "a note's kept links are of this very text": Guard("serve", "prose", {r"(_leads\.get\(.*\s+if \w+ is None) or \w+\[0\] is not note": r"\1"}),
    "a note has a variant for each dialect": Guard("serve", "line breaks", {r"(key = hidden), \w+": r"\1"}),
    "addresses are carried only for the same notes": Guard("serve", "note renamed", {r" and earlier\.[\w.]+\.notes == self\.[\w.]+\.notes": "", r"strict=True": "strict=False"}),
    "the folder tree is carried only for the same titles": Guard("serve", "title", {r"\w+\.title == \w+\.title for": "True for"}),
}  # fmt: skip


@cache
def sources():
    return {file: file.read_text("utf-8") for file in PACKAGE.rglob("*.py")}


def functions_in(code):
    """The code of a module's functions and methods, by qualified name."""
    for inner in (constant for constant in code.co_consts if isinstance(constant, CodeType)):
        if not inner.co_flags & inspect.CO_NEWLOCALS:  # the body of a class
            yield from functions_in(inner)
        elif "<" not in inner.co_qualname:
            yield inner.co_qualname, inner


def remove(guard, monkeypatch):
    """Swap the code of the functions that the guard's edits change. Forked workers inherit it."""
    first = next(iter(guard.edits))
    files = [file for file, text in sources().items() if re.search(first, text)]
    assert len(files) == 1, f"{len(files)} files match {first}: bring its row up to date"
    text = honest = sources()[files[0]]
    for pattern, replacement in guard.edits.items():
        text, count = re.subn(pattern, replacement, text)
        assert count, f"nothing matches {pattern}: bring its row up to date"
    before, after = (dict(functions_in(compile(t, files[0], "exec"))) for t in (honest, text))
    module = import_module(".".join(files[0].relative_to(PACKAGE.parent).with_suffix("").parts))
    for name, code in after.items():
        if code != before[name]:
            found = reduce(inspect.getattr_static, name.split("."), module)
            for wrapped in ("fget", "func", "__func__", "__wrapped__"):
                found = getattr(found, wrapped, found)
            monkeypatch.setattr(found, "__code__", code)
