"""Notes that hide a text correctly, and the slips by which people and tools damage them.

`damaged(kind, seed)` is one such note after one slip; `gets_through(text)` is the oracle.
`python tests/promise/damage.py [COUNT [KIND]]` prints the share that gets through, and the cases.
"""

import random
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from teaparty_site.access.decisions import Decisions
from teaparty_site.notes.private import cut_passages
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.notes import read_note

SECRET = "zq"  # every hidden word holds it twice, so that one slip cannot destroy it
OPEN = "Opening words.\n\n"
END = "\nClosing words.\n"
BODY = "# Pay\n\nBob earns zqninetyzq.\n"
SITE_YML = "owner: k\nseats: [k, mum]\nfolders:\n  open: {visibility: public}\n"

# Each note is (text before, the part that hides and is damaged, text after).
HIDDEN = {
    "header": [
        ("", f"---\n{lines}\n---\n", BODY)
        for lines in (
            "visibility: private",
            "title: Pay\nvisibility: private\ntags: [work]",
            "tags:\nvisibility: private",
            "tags:\n  - work\nprivate: true",
            "title: 工资\nvisibility: restricted\naccess:\n  read: [k]",
            "access:\n  read:\n    - k\ndate: 2024-05-01",
            "description: Who earns what\npublish: false",
            "aliases:\ndraft: true\ntitle: Pay",
            "title: Pay\ndeny: [mum]",
            "public: false\ntags: [work]",
        )
    ],
    "callout": [
        (OPEN, callout, END)
        for callout in (
            "> [!private]\n> Bob earns zqninetyzq.\n",
            "> [!private] Pay\n> - Bob zqninetyzq\n> - Ann zqeightyzq\n",
            "> [!private|k]- 工资\n> 小王 zqninetyzq\n>\n> 小李 zqeightyzq\n",
            "- Staff\n  > [!private]\n  > Bob earns zqninetyzq.\n",
            "> [!note]\n> Staff\n> > [!private]\n> > Bob earns zqninetyzq.\n",
        )
    ],
    "comment": [
        (OPEN, comment, END)
        for comment in (
            "Bob is paid %% zqninetyzq %% monthly.\n",
            "%%\nBob earns zqninetyzq.\n\nAnn earns zqeightyzq.\n%%\n",
            "Bob is paid <!-- zqninetyzq --> monthly.\n",
            "<!--\n小王 zqninetyzq\n\n小李 zqeightyzq\n-->\n",
        )
    ],
}
PASTES = (
    "# A title\n",
    "# A title\n\n",
    "Some words from elsewhere.\n",
    "https://example.org/page\n\n",
    "\n",
    "---\n",
    "---\ncreated: 2024-05-01\n---\n",
    "<!-- markdownlint-disable -->\n",
    "```\ncode\n```\n",
    "- a list\n",
    "> a quotation\n",
)
FULL_WIDTH = dict(zip(":[]!>|%-<,", "：【】！＞｜％－＜，", strict=True))


class Damaged(NamedTuple):
    slip: str
    text: str


def _characters(part):
    for i, char in enumerate(part):
        yield "character lost", part[:i] + part[i + 1 :]
        yield "character doubled", part[:i] + char + part[i:]
        yield "characters swapped", part[:i] + part[i + 1 : i + 2] + char + part[i + 2 :]
        if char in FULL_WIDTH:
            yield "full-width punctuation", part[:i] + FULL_WIDTH[char] + part[i + 1 :]
    for char, wide in FULL_WIDTH.items():
        yield "full-width punctuation", part.replace(char, wide)
    yield "full-width punctuation", part.replace(": ", "：")
    yield "full-width punctuation", part.translate(str.maketrans(FULL_WIDTH))


def _lines(part):
    lines = part.splitlines(keepends=True)
    for i, line in enumerate(lines):
        above, below = "".join(lines[:i]), "".join(lines[i + 1 :])
        yield "line lost", above + below
        yield "line doubled", above + line + line + below
        yield "lines swapped", above + "".join([*lines[i + 1 : i + 2], line, *lines[i + 2 :]])
        for indent in (" ", "  ", "    ", "\t", "\u3000"):
            yield "line indented", above + indent + line + below
        for ours, theirs in ((line, line), (line, ""), ("", line)):
            yield "merge conflict", above + _conflict(ours, theirs) + below
    for indent in ("  ", "    ", "\t"):
        yield "line indented", "".join(indent + line for line in lines)
    yield "merge conflict", _conflict(part, "")
    yield "merge conflict", _conflict("Other words.\n", part)
    for paste in PASTES:
        yield "pasted above", paste + part


def _conflict(ours, theirs):
    return f"<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> main\n"


@cache
def every_slip(kind):
    """Each note of this kind after each single slip, by the slip's name."""
    slips = {}
    for before, part, after in HIDDEN[kind]:
        for slip, changed in dict.fromkeys([*_characters(part), *_lines(part)]):
            if changed != part:
                slips.setdefault(slip, []).append(Damaged(slip, before + changed + after))
    return slips


def damaged(kind, seed):
    """One damaged note. Every sort of slip is equally likely."""
    chance = random.Random(f"{kind} {seed}")
    return chance.choice(chance.choice(list(every_slip(kind).values())))


@cache
def _decisions():
    with TemporaryDirectory() as folder:
        (Path(folder) / ".teaparty").mkdir()
        (Path(folder) / ".teaparty/site.yml").write_text(SITE_YML)
        return Decisions(load_workspace(Path(folder)))


def read_by(seat, text):
    """What `seat` reads of this note in a public folder, and the codes of the note's findings."""
    decisions = _decisions()
    decisions.findings.clear()
    note = read_note("open/note.md", text.encode(), (), False)
    verdict = decisions.of_note(note)
    codes = {finding.code for finding in decisions.findings}
    if seat not in verdict.readers:
        return "", codes
    hidden = [p for p in note.passages if seat not in decisions.passage_readers(p, verdict)]
    return (cut_passages(note.source, tuple(hidden)) if hidden else note.source).text, codes


def gets_through(text):
    """Whether the public reads a hidden word, with no error that names the note."""
    shown, codes = read_by("public", text)
    return SECRET in shown and "unclear-access" not in codes


def main(count=10_000, *kinds):
    for kind in kinds or HIDDEN:
        cases = [damaged(kind, seed) for seed in range(int(count))]
        through = {case for case in set(cases) if gets_through(case.text)}
        slips = Counter(case.slip for case in cases if case in through)
        print(f"{kind}: {slips.total() / len(cases):.1%} get through: {dict(slips)}")
        for slip, text in sorted(through):
            print(f"  {slip}: {text.removeprefix(OPEN).removesuffix(END).removesuffix(BODY)!r}")


if __name__ == "__main__":
    main(*sys.argv[1:])
