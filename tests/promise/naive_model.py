"""Who may read what, as slowly and plainly as the rules say it. It shares no code with access/."""

from fnmatch import fnmatchcase

GLOBS = {"**/Health/**": "*/health/*", "b/": "*/b/*", "plan.md": "*/plan.md", "*.png": "*.png"}


def seats_in(world, names):
    """The seats that these names stand for, retired or not."""
    found = set()
    for name in names:
        found |= seats_in(world, world.groups[name]) if name in world.groups else {name}
    return found


def chain(world, path):
    """What the folders above `path` say, nearest first, as (folder, words)."""
    parts = path.lower().split("/")
    for folder in ("/".join(parts[:n]) for n in range(len(parts) - 1, 0, -1)):
        yield from ((folder, w) for name, w in world.folders.items() if name.lower() == folder)
        top, _, name = folder.partition("/")
        if top == "seats" and name in (*world.seats, *world.retired):
            yield folder, {"visibility": "private", "owner": [name]}
        if top == "projects" and world.projects.get(name):
            block = world.projects[name]
            yield folder, block | {"only": [*block.get("owner", []), *block.get("read", [])]}


def own_words(words):
    return {k: v for k, v in words.items() if k != "owner" or words.keys() & {"visibility", "read"}}


def statements(world, path):
    header = own_words(world.notes[path].header) if path in world.notes else {}
    return [header, *(words for _, words in chain(world, path))]


def owners(world, said):
    named = next((words["owner"] for words in said if "owner" in words), [world.owner])
    return seats_in(world, named)


def audience(world, said, otherwise=None):
    if not said:
        return seats_in(world, [world.owner]) if otherwise is None else otherwise
    words, own = said[0], owners(world, said)
    listed = own | seats_in(world, words.get("read", []))
    levels = {"public": {*world.seats, "public"}, "shared": set(world.seats)}
    levels |= {"restricted": listed, "private": own}
    parts = [levels[words["visibility"]]] if "visibility" in words else []
    parts += [listed] * ("read" in words) + [own] * (words.get("private") is True)
    parts += [levels["public"]] * (words.get("publish") is True)
    parts += [seats_in(world, words["only"])] if "only" in words else []
    allowed = set.intersection(*parts) if parts else audience(world, said[1:], otherwise)
    never_public = False in (words.get("publish"), words.get("public")) or words.get("draft")
    return allowed - {"public"} if never_public else allowed


def denied(world, path):
    hits = [seats for glob, seats in world.deny if fnmatchcase(f"/{path.lower()}", GLOBS[glob])]
    return {seat for seats in hits for seat in [*seats_in(world, seats), "public"]}


def closed_by(world, said):
    """A statement's deny holds however far away it stands. A retired seat reads nothing."""
    names = [name for words in said if "deny" in words for name in [*words["deny"], "public"]]
    return seats_in(world, names) | set(world.retired)


def note_readers(world, path):
    said = statements(world, path)
    if any("doubt" in words for words in said):
        return set()
    return audience(world, said) - denied(world, path) - closed_by(world, said)


def passage_readers(world, path, passage):
    readers = note_readers(world, path)
    if passage.kind == "private":
        return readers & (owners(world, statements(world, path)) | seats_in(world, passage.seats))
    return readers if passage.kind == "plain" else set()


def attachment_readers(world, file, path):
    """Who gets `file` if a passage that they read in the note at `path` uses it."""
    said = statements(world, file)
    if any("doubt" in words for words in said):
        return set()
    above, mine = ([f for f, w in chain(world, p) if w.keys() - {"owner"}] for p in (file, path))
    same = above and above[:1] == mine[:1]
    loose = not above and owners(world, []) & owners(world, statements(world, path))
    open_to = {*world.seats, "public"} if same or loose else audience(world, said)
    return (open_to - denied(world, file) - closed_by(world, said)) & note_readers(world, path)


def sees_property(world, path, name, seat):
    listed = world.properties.get(seat, world.properties.get("everyone"))
    if name in world.hide_properties or seat not in note_readers(world, path):
        return False
    if listed is None:
        return seat in owners(world, statements(world, path))
    return listed == "*" or name in listed


def owns_file(world, file, seat):
    """Whether `seat` gets a base or a canvas although no passage uses it."""
    said = statements(world, file)
    return seat in owners(world, said) and seat in note_readers(world, file)


def record_readers(world, record):
    """For a link, both of its ends must also resolve in the reader's view."""
    if "doubt" in record.words:
        return set()
    usual = set(world.seats) if record.ends else owners(world, [])
    if record.source:
        known = record.source in world.notes
        usual = note_readers(world, record.source) - {"public"} if known else set()
    words = record.words if record.words.get("private") is True else own_words(record.words)
    words = {"owner": usual & owners(world, [])} | words
    source = statements(world, record.source) if record.source in world.notes else []
    closed = closed_by(world, [words, *source]) | denied(world, record.source)
    return audience(world, [words], usual) - closed
