"""Random workspaces. Names come from a tiny pool, so that hidden and readable ones collide."""

from dataclasses import replace
from itertools import count

from hypothesis import strategies as st
from naive_model import GLOBS
from worlds import LAZY, Base, Canvas, Note, Passage, Record, World

SEATS = ("k", "work_k", "home")
RETIRED = "ben"
GROUPS = ("family", "kids")  # `family` may hold `kids`, and either may be empty
FOLDERS = (
    "seats/ben",
    "a",
    "a/b",
    "a/health",
    "seats/k",
    "seats/work_k",
    "projects/p",
    "projects/p/c",
)
PLACES = ("", *(f"{f}/" for f in FOLDERS), "projects/q/", "seats/k/.teaparty/memory/")
NOTES = [f"{place}{stem}.md" for place in PLACES for stem in ("plan", "Tea", "茶")]
FILES = [f"{place}pic.png" for place in PLACES]
WORDS = ("tea", "plan", "amber", "发布", "绿茶")
NAMES = ("plan", "tea", "茶", "amber")
PIECES = (
    *WORDS,
    *(form.format(name) for name in NAMES for form in ("[[{}]]", "![[{}]]", "#{}")),
    *("[[b/plan|see]]", "[see](../plan.md)", "[[a/]]", "[[plan#amber]]", "![[tea#amber]]"),
    *("![[pic.png]]", "![](pic.png)", "![[/pic.png]]", "![[/a/pic.png]]"),
)
DRAWN = [
    f"{place}{name}" for place in ("", "a/", "seats/work_k/") for name in ("all.base", "map.canvas")
]
FILTERS = ("file.ext == 'md'", "rating > 1", "!mood.isEmpty()", "file.hasLink(this.file)")
DATAVIEW = (
    "TABLE rating, mood, see SORT rating DESC",
    "TABLE length(rows), sum(rows.rating) GROUP BY see",
    "TABLE file.inlinks, file.outlinks, file.size, file.frontmatter, see.mood",
    "LIST WHERE rating > 1 LIMIT 2",
    "LIST FROM [[plan]] OR #tea",
    "TABLE file.lists, file.lists.line, file.lists.position, stars",
)
# Each follows a passage's first words.
QUERYING = (
    *(f"\n\n```dataview\n{query}\n```\n\ntea" for query in DATAVIEW),
    *(f"\n\n```base\n{Base('Inline', test).text()}```\n\ntea" for test in FILTERS[:2]),
    *("\n\n- [ ] tea [stars:: 2]\n\n```dataview\nTABLE file.tasks, stars\n```\n\ntea",) * 2,
    *(" `= this.mood` `= [[plan]].rating`", " ![[all.base]]", " ![[/a/all.base#Cards]]"),
    *(" ![[/all.base]]", " ![[/map.canvas]]", " [[map.canvas]]", " [[/a/map.canvas]]"),
)
CALLOUT_SEATS = ((), ("home",), ("work_k", "k"), ("family",), ("kids", RETIRED))
SHOWN = ("*", ["rating"], ["mood", "see"], [])
# Malformed Markdown that ends with its own block, so that the model still knows who reads what.
SLIPS = (
    *(" [[plan", " ![[tea", " [[plan|", " tea]]", " [see](plan.md", " [[plan [draft] list]]"),
    *(" [a [b] c](plan.md)", " [[[plan]]]", " $a", " $a`b$ [[plan]] $c`d$", " `code", " **bold"),
    *(" <b>bold", " <span", "\n\n<div>\ntea", "\n\n</div>", "\n\n$$\na\n- b\n$$"),
    # A paragraph ends each unclosed fence, or it would show the blank lines between passages.
    *("\n\n- ```\n  [[plan]]\n  ```", "\n\n- ```\n  [[plan]]\n\ntea", "\n\n1. ~~~\n   a\n\ntea"),
    *("\n\n> quoted\nlazy [[plan]]", "\n\n> ```\n> [[plan]]", "\n\n| a | b |\n|---|\n| [[tea|"),
)
# These never close. They end with a callout that holds them, and otherwise with the note.
UNCLOSED = ("```\n[[plan]]", "~~~~\n[[tea]]\n~~~", "```\ntea\n``", "$$\na", "<pre>\ntea")
COMMENT_OPENERS = ("%% ", "<!-- ", "%%\n\n", "<!--\n\n")
TANGLES = (*SLIPS, *(f"\n{text}" for text in UNCLOSED), " %%", " <!--", " -->", " $$", "\n```")
TANGLES += ("\n- ```", "\n> ```")
DOUBTS = (
    {"visibility": "secret"},
    {"visiblity": "public"},
    {"private": "maybe"},
    {"access": {"read": ["wrok_k"]}},
    {"access": {"raed": ["k"]}},
)

one_of = st.sampled_from
some_seats = st.lists(one_of((*SEATS, *GROUPS, RETIRED)), min_size=1, max_size=2, unique=True)
one_owner = one_of((*SEATS, *GROUPS, RETIRED)).map(lambda seat: [seat])
texts = st.lists(one_of(PIECES), min_size=2, max_size=4).map(" ".join)
tangles = st.lists(one_of(TANGLES), max_size=2).map("".join)
linking_titles = one_of(("Tea", "Tea", "See [[zqt0x]]", "See [[zqt0x [draft] list]]"))
PLAIN_WORDS = (
    *({"visibility": level} for level in ("public", "shared", "restricted", "private")),
    *({"publish": True}, {"private": True}, {"publish": False}, {"draft": True}),
    *({"public": False}, {"deny": ["home"]}, {"deny": ["k", "work_k"]}),
    {"deny": ["kids"]},
)


@st.composite
def statements(draw, doubts=True):
    """Mostly one plain word; sometimes parts that disagree, or a slip."""
    words = dict(draw(one_of(PLAIN_WORDS)))
    extras = ("", "", "", "owner", "read", "other", "only read", "doubt" if doubts else "")
    for extra in (draw(one_of(extras)), draw(one_of(extras[:6]))):
        if extra == "owner":
            words["owner"] = draw(one_owner)
        elif extra.endswith("read"):
            words = (words if extra == "read" else {}) | {"read": draw(some_seats)}
        elif extra == "other":
            words |= draw(one_of(PLAIN_WORDS))
        elif extra == "doubt":
            words["doubt"] = draw(one_of(DOUBTS))
    return words


@st.composite
def policies(draw):
    entry = statements(doubts=False) | st.fixed_dictionaries({"owner": one_owner})
    folders = draw(st.dictionaries(one_of(FOLDERS), entry, max_size=3))
    block = st.fixed_dictionaries({}, optional={"owner": some_seats, "read": some_seats})
    unclear = st.just({"doubt": {"access": {"read": ["wrok_k"]}}})
    groups = {
        "kids": draw(st.lists(one_of((*SEATS, RETIRED)), max_size=2, unique=True)),
        "family": draw(st.lists(one_of(("kids", *SEATS, RETIRED)), max_size=3, unique=True)),
        "keepers": ["k", "kids"],
    }
    return World(
        seats=SEATS,
        groups=groups,
        retired=(RETIRED,),
        owner=draw(one_of((*SEATS[:2], "keepers"))),
        folders={f.upper() if draw(st.booleans()) else f: w for f, w in folders.items()},
        deny=draw(st.lists(st.tuples(one_of(sorted(GLOBS)), some_seats), max_size=2)),
        projects={"p": draw(block), "q": draw(block | unclear)},
        redact=draw(st.booleans()),
        properties=draw(st.dictionaries(one_of(("everyone", "home")), one_of(SHOWN))),
        hide_properties=draw(one_of(((), (), ("mood",), ("rating", "see")))),
    )


@st.composite
def filled(draw, policy, prefix="m"):
    """`policy` with notes, attachments and records. Its marks start with `prefix`."""
    marks = (f"zq{prefix}{number}x" for number in count())
    # The marks of properties, bases and canvases, which stand in no passage.
    side_marks = (f"wv{prefix}{number}y" for number in count())
    drawn = draw(st.lists(one_of(DRAWN), min_size=1, max_size=3, unique=True))
    paths = draw(st.lists(one_of(NOTES), min_size=4, max_size=7, unique=True))
    files = draw(st.lists(one_of(FILES[:2]) | one_of(FILES), min_size=1, max_size=3, unique=True))
    return replace(
        policy,
        notes={path: _note(draw, marks, side_marks) for path in paths},
        drawn={path: _drawn(draw, path, side_marks, paths) for path in drawn},
        attachments={path: next(marks) for path in files},
        records=tuple(_record(draw, marks, paths) for _ in range(draw(st.integers(1, 5)))),
    )


def worlds():
    return policies().flatmap(filled)


def world_pairs():
    """Two workspaces under one policy."""
    return policies().flatmap(lambda policy: st.tuples(filled(policy), filled(policy, "n")))


@st.composite
def tangled_worlds(draw):
    """Workspaces in which any passage may leave anything open, across those that follow."""
    world = draw(worlds())

    def tangled(note):
        passages = (p._replace(tail=draw(tangles)) for p in note.passages)
        return note._replace(passages=tuple(passages))

    return replace(world, notes={path: tangled(note) for path, note in world.notes.items()})


@st.composite
def tangled_names(draw):
    """Links to notes that do not exist, each named by a mark, amid malformed Markdown."""
    forms = one_of(
        (" [[{}]]", " ![[{}]]", " [[{} [draft] list]]", " $a`b$ [[{}]] $c`d$", "\n[[{}]]")
    )
    return "".join(draw(tangles) + draw(forms).format(f"zqr{n}x") for n in range(3))


def _drawn(draw, path, marks, notes):
    if path.endswith(".base"):
        return Base(next(marks), draw(one_of(FILTERS)))
    return Canvas(next(marks), next(marks), (draw(one_of(notes)), draw(one_of(notes))))


def _note(draw, marks, side_marks):
    passages = []
    more = st.lists(one_of(("private", "plain", "comment", "html")), max_size=2)
    for kind in ("plain", *draw(more)):
        seats = draw(one_of(CALLOUT_SEATS)) if kind == "private" else ()
        heading = draw(one_of(("", "", "# amber\n\n", "## amber\n\n")))
        text, tail = f"{heading}tea {draw(texts)}", draw(st.just("") | one_of(SLIPS))
        text += draw(one_of(QUERYING) | st.just(""))
        if kind == "private":
            text += draw(one_of(("", f"\n{LAZY}tea")))
            tail = draw(st.just(tail) | one_of(UNCLOSED).map("\n{}".format))
        passages.append(Passage(kind, seats, next(marks), text, tail))
    turn = draw(st.integers(0, len(passages) - 1))
    key, name = draw(one_of(("", "title", "aliases", "tags"))), draw(one_of(NAMES))
    header = draw(one_of(({"visibility": "public"}, {"visibility": "shared"}, {})) | statements())
    shown = {key: name if key == "title" else [name]} if key else {}
    ending = draw(st.just("") | one_of(UNCLOSED + COMMENT_OPENERS))
    if ending.startswith("%%") and any(passage.kind == "comment" for passage in passages):
        ending = "<!--\n\n"  # a lone `%%` below a comment puts the whole note in doubt
    ending += next(marks) if ending in COMMENT_OPENERS else ""
    passages = (*passages[turn:], *passages[:turn])
    properties = (
        ("mood", next(side_marks)),
        ("rating", draw(st.integers(1, 4))),
        ("see", f"[[{draw(one_of(NAMES))}]]"),
    )[: draw(one_of((3, 3, 2, 0)))]
    return Note(header, shown, passages, draw(st.integers(0, 3)), ending, properties)


def _record(draw, marks, paths):
    mark, ids = next(marks), ("f-1", "f-2")
    words = draw(st.just({}) | statements())
    # Whole paths only: a bare name that several notes answer to has a test of its own.
    source = draw(one_of(["", "", "a/gone.md", *(path for path in paths if "/" in path)]))
    row = {"source": draw(one_of((source, f"[[{source[:-3]}]]")))} if source else {}
    if draw(st.booleans()):
        ends = tuple(draw(one_of([*paths, *NAMES, *ids])) for _ in range(2))
        return Record(
            words, source, ends, mark, row | {"from": ends[0], "to": ends[1], "type": mark}
        )
    row |= {"id": draw(one_of(ids)), "text": f"{draw(one_of(WORDS))} {mark}"}
    row |= {"subject": draw(one_of(("amber", "Amber", "茶"))), "supersedes": draw(one_of(ids))}
    return Record(words, source, (), mark, row | {"tags": [draw(one_of(NAMES))]})
