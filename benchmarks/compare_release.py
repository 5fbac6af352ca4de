"""Build one vault with two `teaparty` commands, and report what changed for each seat.

    python benchmarks/compare_release.py OLD/bin/teaparty teaparty VAULT --keep FOLDER

Exits 1 if a seat gains a note or a word that was hidden from it, or loses an address or an id.
It imports nothing of the product, so that a fault there cannot hide itself.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections import defaultdict
from difflib import SequenceMatcher
from html import unescape
from pathlib import Path
from urllib.parse import unquote

SEATS = ("owner", "family", "guest", "public")
POLICY = "name: Compared\nowner: owner\nseats: [owner, family, guest]\n"
# Of every twenty notes, two are public, three shared, two for family, and the rest the owner's.
HEADERS = (
    ["visibility: public"] * 2 + ["visibility: shared"] * 3 + ["access: {read: [family]}"] * 2
) + [""] * 13
# The word in each planted callout says who may read it.
CALLOUTS = {"zqowner": "[!private]", "zqfamily": "[!private|family]"}
MAY_READ = {"owner": ("zqowner", "zqfamily"), "family": ("zqfamily",)}
MARK = re.compile(r"(zqowner|zqfamily)[0-9]+x")

HEADER = re.compile(r"\A---[ \t]*\n(?:.*?\n)??---[ \t]*(?:\n|\Z)", re.DOTALL)
HIDDEN_PART = re.compile(r"%%.*?%%|<!--.*?-->|> ?\[!private[^\n]*(?:\n>[^\n]*)*", re.DOTALL)
CJK = "\u3040-\u9fff\uac00-\ud7af"
WORD = re.compile(rf"[^\W_{CJK}]{{3,}}")
CJK_PAIR = re.compile(rf"(?=([{CJK}]{{2}}))")
TOKEN = re.compile(r"<[^<>]*>|[^<\s]+|\s+|<")
THEME = "-/assets/"


def prepare(vault, workspace, seed, redact):
    """Copy the vault, and give it seats, audiences and private callouts."""
    shutil.copytree(vault, workspace, ignore=shutil.ignore_patterns(".git", ".teaparty"))
    (workspace / ".teaparty").mkdir()
    (workspace / ".teaparty/site.yml").write_text(POLICY + "unresolved_links: redact\n" * redact)
    chance = random.Random(seed)
    for number, file in enumerate(sorted(workspace.rglob("*.md"))):
        if not (audience := chance.choice(HEADERS)) or not file.is_file():
            continue
        text = file.read_text("utf-8-sig", "surrogateescape")
        header = found[0] if (found := HEADER.match(text)) else "---\n---\n"
        body = text[found.end() :] if found else text
        if chance.random() < 0.3:
            mark, marker = chance.choice(sorted(CALLOUTS.items()))
            callout = f"\n\n> {marker}\n> {mark}{number}x\n\n"
            body = chance.choice((callout + body, body + callout))
        header = re.sub(r"(?m)^publish: *true *\n", "", header).replace("\n", f"\n{audience}\n", 1)
        file.write_text(header + body, "utf-8", "surrogateescape")


def build(command, workspace, folder, environment):
    """Leaves a site for each seat in `folder`/site, and the report in `folder`/report.json."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    arguments = ["build", "-w", workspace, "-o", folder / "site", "--no-index", "--json"]
    done = subprocess.run(
        [*shlex.split(command), *arguments],
        env=environment | {"TEAPARTY_CACHE": str(folder / "cache")},
        capture_output=True,
    )
    if not done.stdout.startswith(b"{"):
        sys.exit(f"{command} failed:\n{done.stderr.decode(errors='replace')}")
    (folder / "report.json").write_bytes(done.stdout)


class BuiltSite:
    def __init__(self, folder):
        self.folder = folder
        paths = (p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())
        self.files = {path for path in paths if not path.startswith(THEME)}
        nodes = json.loads(self.read("graph.json"))["nodes"]
        self.notes = {node["id"]: node["url"] for node in nodes if node["kind"] == "note"}

    def read(self, path):
        return (self.folder / path).read_bytes().decode(errors="replace")

    def words(self):
        """Each word, with the first file that holds it. Attachments count by their names."""
        found = {}
        for path in sorted(self.files, key=lambda path: (path.endswith(".html"), path))[::-1]:
            is_media = path.startswith("-/files/") and not path.endswith(".svg")
            found |= dict.fromkeys(words_in(f"{path} {'' if is_media else self.read(path)}"), path)
        return found

    def body(self, note):
        page = self.read(unquote(self.notes[note]).partition("#")[0] + "index.html")
        rest, depth = page.partition('<div class="tp-body">')[2], 1
        for tag in re.finditer(r"<(/?)div\b", rest):
            depth += -1 if tag[1] else 1
            if not depth:
                return rest[: tag.start()].strip()
        return rest

    def ids(self, path):
        return set(re.findall(r'<[^<>]* id="([^"]*)"', self.read(path)))


def plain(text):
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16)), text)
    return unicodedata.normalize("NFKC", unquote(unescape(text))).casefold()


def words_in(text):
    """Words of three letters or more, and pairs of Chinese, Japanese or Korean characters."""
    text = plain(text)
    return {*WORD.findall(text), *CJK_PAIR.findall(text)}


def gained_words(old, new, sources, seat, report):
    """The old site says which notes the seat reads. Their comments are found by a rough rule."""
    old_words, new_words = old.words(), new.words()
    for word, path in new_words.items():
        if (mark := MARK.fullmatch(word)) and mark[1] not in MAY_READ.get(seat, ()):
            report["! private callouts shown"].append(f"{word} in {path}")
    lost = (word for word in old_words.keys() - new_words.keys() if MARK.fullmatch(word))
    report["private callouts lost by their reader"] += sorted(lost)
    if not (gained := sorted(new_words.keys() - old_words.keys())):
        return
    bodies, headers, hidden = [], [], {}
    for path, text in sources.items():
        body = HEADER.sub("", text, 1)
        if path in old.notes:
            headers.append(text[: len(text) - len(body)])
            bodies += path, HIDDEN_PART.sub(" ", body)
            text = " ".join(HIDDEN_PART.findall(body))
        hidden |= dict.fromkeys(words_in(f"{path} {text}"), path)
    # Emphasis inside a word, or between two characters, is gone from the page.
    readable = words_in(joined := "\n".join(bodies)) | words_in(re.sub(r"[*_=~`\[\]]", "", joined))
    in_headers = words_in("\n".join(headers))
    for word in gained:
        where = f"{word} in {new_words[word]}"
        if word in readable:
            report["words gained, from text that the seat may read"].append(where)
        elif word in in_headers:
            report["words gained, from the header of a note that it reads"].append(where)
        elif word in hidden:
            kind = "! words gained that stand only in hidden text"
            report[kind].append(f"{where}, as in {hidden[word]}")
        else:
            report["words gained that stand in no note (markup, digests)"].append(where)


def lost_places(old, new, report):
    report["! notes gained"] += sorted(new.notes.keys() - old.notes.keys())
    report["! notes lost"] += sorted(old.notes.keys() - new.notes.keys())
    # The number of search files follows the amount of text, and nobody links to one.
    lost, gained = (
        sorted(path for path in one.files - other.files if not path.startswith("-/search/"))
        for one, other in ((old, new), (new, old))
    )
    report["! addresses lost"] += lost
    report["addresses gained"] += gained
    for path in sorted(old.files & new.files):
        if path.endswith(".html"):
            for name in sorted(old.ids(path) - new.ids(path)):
                report["! heading, block and other ids lost"].append(f"{path}#{name}")


def body_differences(old, new, report):
    for note in sorted(old.notes.keys() & new.notes.keys()):
        before, after = old.body(note), new.body(note)
        if before == after:
            continue
        kinds = {}
        for removed, added, lead in changes(before, after):
            example = f"{note}: …{lead!r}\n        - {cut(removed)}\n        + {cut(added)}"
            kinds.setdefault(kind_of(removed, added), example)
        for kind, example in kinds.items():
            report[f"notes whose body differs: {kind}"].append(example)


def changes(before, after):
    """Each run of tokens that differs, with what leads up to it. Lines first, for speed."""
    lines = before.splitlines(True), after.splitlines(True)
    for change, *span in SequenceMatcher(None, *lines).get_opcodes():
        if change == "equal":
            continue
        a = TOKEN.findall("".join(lines[0][span[0] : span[1]]))
        b = TOKEN.findall("".join(lines[1][span[2] : span[3]]))
        if len(a) * len(b) > 4_000_000:
            yield a, b, ""
            continue
        for group in SequenceMatcher(None, a, b).get_grouped_opcodes(1):
            differing = [step for step in group if step[0] != "equal"]
            (_, i, _, j, _), (_, _, k, _, m) = differing[0], differing[-1]
            yield a[i:k], b[j:m], "".join(a[:i][-12:])[-40:]


def kind_of(removed, added):
    """Names the elements that went and came, and says whether the words changed."""
    texts = [
        "".join(unescape("".join(t for t in side if not t.startswith("<"))).split())
        for side in (removed, added)
    ]
    tags = [[token for token in side if token.startswith("<")] for side in (removed, added)]
    went, came = ({*map(element_of, side)} for side in tags)
    parts = [
        f"{sign}{name}"
        for sign, names in (("-", went - came), ("+", came - went))
        for name in sorted(names)[:3]
    ]
    if not parts and tags[0] != tags[1]:
        parts = [f"attributes, number or order of {', '.join(sorted(went)[:3])}"]
    parts += ["words"] * (texts[0] != texts[1])
    return " ".join(parts) or "white space or escaping"


def element_of(tag):
    name, kind = re.match(r"</?([\w!-]*)", tag)[1], re.search(r' class="([\w-]{4,})', tag)
    return f"<{name}.{kind[1]}>" if kind else f"<{name}>"


def cut(tokens):
    text = "".join(tokens)
    return repr(text if len(text) < 240 else f"{text[:240]}…")


def finding_differences(folder):
    def findings(side):
        rows = json.loads((folder / side / "report.json").read_bytes())["findings"]
        return {(f["code"], f["path"], f["line"], f["level"], f["message"]) for f in rows}

    old, new, report = findings("old"), findings("new"), defaultdict(list)
    for word, rows in (("gone", old - new), ("new", new - old)):
        for code, path, line, level, message in sorted(rows):
            report[f"{word}: {code}"].append(f"{path}:{line}: {level}: {message}")
    return report


def show(title, report, examples):
    """Prints the kinds that occur, and returns whether one is a fault: those start with `!`."""
    kinds = sorted(filter(report.get, report), key=lambda k: (k[0] != "!", -len(report[k]), k))
    print(f"\n== {title}{'' if kinds else ': no difference'}", flush=True)
    for kind in kinds:
        print(f"  {kind} ({len(report[kind]):,})")
        for example in report[kind][: examples * 5 if kind[0] == "!" else examples]:
            print(f"      {example}")
    return any(kind[0] == "!" for kind in kinds)


def compare(options, folder):
    workspace, stamp = folder / "workspace", folder / "compared.json"
    inputs = json.dumps([options.old, str(options.vault.resolve()), options.seed, options.redact])
    if not stamp.exists():
        if folder.exists() and any(folder.iterdir()):
            sys.exit(f"{folder} holds other files: give --keep a new or empty folder")
        prepare(options.vault, workspace, options.seed, options.redact)
        stamp.write_text(inputs)
    elif stamp.read_text() != inputs:
        sys.exit(f"{folder} holds another comparison: give --keep a new or empty folder")
    if not (folder / "old/report.json").exists():
        # With PYTHONPATH set, the old command would run the new code.
        released = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        build(options.old, workspace, folder / "old", released)
    build(options.new, workspace, folder / "new", dict(os.environ))
    sources = {
        unicodedata.normalize("NFC", file.relative_to(workspace).as_posix()): file.read_text(
            "utf-8-sig", "replace"
        )
        for file in sorted(workspace.rglob("*.md"))
        if file.is_file()
    }
    faulty = False
    for seat in options.seat or SEATS:
        old, new = (BuiltSite(folder / side / "site" / seat) for side in ("old", "new"))
        report = defaultdict(list)
        gained_words(old, new, sources, seat, report)
        lost_places(old, new, report)
        body_differences(old, new, report)
        faulty |= show(f"{seat}, who read {len(old.notes):,} notes", report, options.examples)
    show("findings", finding_differences(folder), options.examples)
    return faulty


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("old", help="the released command; it runs without PYTHONPATH")
    parser.add_argument("new", help="the command to compare with it")
    parser.add_argument("vault", type=Path, help="a folder of notes; it is copied, never changed")
    parser.add_argument("--keep", type=Path, help="keep both builds here, and reuse the old one")
    parser.add_argument("--seed", type=int, default=1, help="picks the audience of each note")
    parser.add_argument("--redact", action="store_true", help="set `unresolved_links: redact`")
    parser.add_argument("--seat", action="append", choices=SEATS, help="report only this seat")
    parser.add_argument("--examples", type=int, default=3, help="how many to show of each kind")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(compare(options, (options.keep or Path(scratch)).resolve()))


if __name__ == "__main__":
    main()
