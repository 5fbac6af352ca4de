"""A workspace in which every shared result could leak, and edits that outdate each kept one.

After an edit, `build` and `serve` must give each seat what it would get alone, from nothing.
"""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from properties import build_all, differing, hits_of, made_alone
from small_model import NAME as SMALL_MODEL
from support import SITE_YML, Town, jsonl, note, only, public, shared

from teaparty_site.preview.sites import Sites

SEATS = ("k", "work_k", "public")  # in the order of a build, so the one that reads most is first
QUERIES = ("tea merger salary", "uji rumour kettle", "arrears oolong")
POLICY = "owner: k\nseats: [k, work_k]\nunresolved_links: redact\nproperties: [origin]\n"
SERVED = ("index.html", ".png", "graph.json", "navigation.json", "text-0.json")
PROTOCOL = "projects/p/.teaparty/protocol.md"
TEA_HEADER = "visibility: public\norigin: Uji\ndescription: Before [[Merger]]"
TEA = "Tea with [[Merger]], [[Kettle]] and [[Pot]].\nSecond line. ![[slip.png]]"
PAY = "Pay day.\n\n> [!private{}]\n> The salary, in [[Pot]]. ![[slip.png]]\n\nSee [[Tea]]."


def protocol(readers):
    return f"```yaml\nproject: {{id: p, owner_seats: [k]}}\naccess: {{read: [{readers}]}}\n```\n"


def facts(count, text, visibility):
    rows = (
        {"id": f"{text}-{n}", "text": f"{text} {n}", "visibility": visibility} for n in range(count)
    )
    return jsonl(*rows)


START = {
    SITE_YML: POLICY,
    "Tea.md": note(TEA_HEADER, TEA),
    "Pot.md": note("visibility: public\naliases: [Kettle]", "A pot."),
    "Pay.md": shared(PAY.format("")),
    "Merger.md": only("k", "A rumour."),
    "slip.png": "a picture",
    "twin/a.md": public("The same bytes."),
    "twin/b.md": public("The same bytes."),
    PROTOCOL: protocol("work_k"),
    "projects/p/plan.md": "A plan.",
    "vault/facts.jsonl": facts(1, "oolong", "shared"),
}

# The files that each edit writes. None deletes one.
CHANGES = {
    "nothing": {},
    "prose": {"Tea.md": note(TEA_HEADER, "No more tea: [[Pay]], [[a]], [[b]], [[plan]].")},
    "title": {"Pot.md": note("visibility: public\naliases: [Kettle]\ntitle: Urn", "A pot.")},
    "alias removed": {"Pot.md": public("A pot.")},
    "note closed": {"Pot.md": note("visibility: private\naliases: [Kettle]", "A pot.")},
    "note deleted": {"Pot.md": None},
    "note renamed": {"twin/b.md": None, "twin/c.md": public("The same bytes.")},
    "callout misspelt": {"Pay.md": shared(PAY.format("|wrok_k"))},
    "deny added": {SITE_YML: POLICY + "deny: [{path: Pot.md, seats: [work_k]}]\n"},
    "project closed": {PROTOCOL: protocol("k")},
    "fact closed": {"vault/facts.jsonl": facts(1, "oolong", "private")},
    "property hidden": {SITE_YML: POLICY + "hide_properties: [origin]\n"},
    "line breaks": {SITE_YML: POLICY + "strict_line_breaks: true\n"},
    "redaction off": {SITE_YML: POLICY.replace("redact", "text")},
    "site renamed": {SITE_YML: POLICY + "name: New Town\n"},
    "meaning on": {SITE_YML: POLICY + f"recall: {{semantic: true, model: {SMALL_MODEL}}}\n"},
    # Enough for indexes to share segments.
    "many facts": {
        "vault/facts.jsonl": facts(110, "oolong", "shared") + facts(110, "arrears", "private")
    },
}


@cache
def expected(change):
    """Each seat's site and recall after an edit, with nothing shared and nothing kept."""
    files = {path: text for path, text in (START | CHANGES[change]).items() if text is not None}
    with TemporaryDirectory() as folder:
        town = Town(Path(folder).resolve() / "w", files)
        return {seat: made_alone(town, seat, QUERIES) for seat in SEATS}


def edit(town, change):
    for path, text in CHANGES[change].items():
        town.write({path: text}) if text is not None else (town.root / path).unlink()


def build_follows(town, change):
    sites = build_all(town)
    if CHANGES[change]:
        edit(town, change)
        sites = build_all(town)
    for seat, (site, hits) in expected(change).items():
        assert not (paths := differing(site, sites[seat])), f"the site of {seat} differs: {paths}"
        assert hits_of(town, seat, QUERIES) == hits, f"the recall of {seat} differs"


def serve_follows(town, change):
    sites = Sites(town.root)

    def served(seat, paths):
        asked = (path for path in sorted(paths) if path.endswith(SERVED))
        answers = {
            path: sites.answer(seat, "/" + path.removesuffix("index.html")) for path in asked
        }
        bodies = {path: a.body if a.status == 200 else None for path, a in answers.items()}
        return {path: body() if callable(body) else body for path, body in bodies.items()}

    for seat, (site, _) in expected("nothing").items():
        served(seat, site)
    edit(town, change)
    sites.reload()
    for seat, (site, _) in expected(change).items():
        found = served(seat, site.keys() | expected("nothing")[seat][0].keys())
        paths = [path for path, body in found.items() if body != site.get(path)]
        assert not paths, f"the site of {seat} differs: {paths}"
