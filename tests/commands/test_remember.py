import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import THREE_SEATS, files_in, jsonl, note, only, shared

from teaparty_site.base.names import digest
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.remember import remember

FACTS, LINKS = "vault/facts.jsonl", "vault/links.jsonl"


def add(place, seat, *args):
    return place.run("remember", "--json", "--seat", seat, *args)


def texts(place, seat):
    return {fact.text for fact in place.view(seat).facts.values()}


def test_a_record_is_the_writers_alone_unless_it_says_otherwise(town):
    place = town({"a.md": shared(), "b.md": shared()})
    row = json.loads(add(place, "home", "mine", "--date", "2026年5月18日").stdout)
    assert (row["date"], row["source"]) == ("2026-05-18", "teaparty remember, seat home")
    add(place, "home", "sourced", "--source", "a")
    add(place, "home", "ours", "--read", "work_k", "--source", "https://example.org/a.md")
    add(place, "home", "all", "--visibility", "public")
    add(place, "home", "--from", "a", "--to", row["id"], "--type", "proves")
    add(place, "home", "--from", "a", "--to", "[[b]]")
    assert texts(place, "home") == {"mine", "sourced", "ours", "all"}
    assert texts(place, "work_k") == {"ours", "all"}
    assert texts(place, "k") == texts(place, "public") == {"all"}
    assert {link.type for link in place.view("home").relations} == {"proves", "related"}
    assert not place.view("k").relations and not place.findings()


@pytest.mark.parametrize(
    ("seat", "policy"),
    [
        ("public", ""),
        ("home", "deny: [{path: 'vault/', seats: [home]}]"),
        ("home", "folders: {vault: {access: {write: [k]}}}"),
    ],
)
def test_a_seat_without_the_right_writes_nothing(town, seat, policy):
    place = town({}, policy=THREE_SEATS + policy)
    assert add(place, seat, "tea").exit_code == 1
    assert not (place.root / "vault").exists()
    assert add(place, "k", "tea").exit_code == 0


def test_nothing_is_added_where_nobody_would_read_it(town):
    assert add(town({}, policy=THREE_SEATS + "exclude: [vault/]"), "k", "tea").exit_code == 1


def test_superseding_needs_the_right_to_write_the_old_fact(town):
    place = town({FACTS: jsonl({"id": "f-1", "text": "old", "visibility": "shared"})})
    assert "may not write" in add(place, "home", "new", "--supersedes", "f-1").stderr
    new = json.loads(add(place, "k", "new", "--supersedes", "F-1").stdout)["id"]
    assert place.view("k").facts["f-1"].superseded_by == (new,)
    assert not place.view("home").facts["f-1"].superseded_by


def test_a_wider_audience_than_the_sources_needs_the_right_to_share(town):
    place = town({"a.md": note("access: {read: [home]}")})
    wider = "tea", "--source", "a.md", "--visibility", "shared"
    assert "may not share a.md" in add(place, "home", *wider).stderr
    assert add(place, "home", "tea", "--source", "a.md", "--read", "k").exit_code == 0
    assert add(place, "k", *wider).exit_code == 0


def test_a_secret_is_refused_in_a_shared_record(town):
    place, token = town({}), "ghp_" + digest("fiction", 36)
    result = add(place, "k", token, "--visibility", "shared")
    assert result.exit_code == 1 and token not in result.output
    assert add(place, "k", token).exit_code == 0


@pytest.mark.parametrize(
    "args",
    [
        ("tea", "--source", "plan.md"),
        ("tea", "--supersedes", "f-1"),
        *(("--from", "a", "--to", end) for end in ("plan", "f-1", "Move")),
    ],
)
def test_hidden_is_answered_as_missing(town, args):
    seen = {"a.md": shared()}
    fact = {"id": "f-1", "text": "resign", "subject": "Move"}
    more = town(seen | {"plan.md": only("k"), FACTS: jsonl(fact)})
    hidden, missing = add(more, "home", *args), add(town(seen), "home", *args)
    assert (hidden.exit_code, hidden.output) == (1, missing.output)
    assert add(more, "k", *args).exit_code == 0


@pytest.mark.parametrize(
    "args",
    [(), (" ",), ("%% x %%",), ("x", "--to", "a"), ("x", "--date", "05/06/2026"),
     ("x", "--read", "nobody"), ("x", "--read", "home", "--visibility", "public")],
)  # fmt: skip
def test_a_wrong_call_writes_nothing(town, args):
    place = town({})
    before = files_in(place.root)
    assert add(place, "k", *args).exit_code == 2
    assert files_in(place.root) == before


# Cut like this, a file's encoding cannot be told, so adding to it is refused.
CUT_BEYOND_TELLING = {(wide, cut) for wide in ("utf-16", "utf-16-be") for cut in (1, 5, 9)}
CUT_BEYOND_TELLING |= {("gb18030", cut) for cut in (4, 5, 9)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("cut", [0, 1, 2, 4, 5, 9])
def test_every_old_byte_stays_and_the_new_row_is_read(town, encoding, cut):
    rows = jsonl({"text": "末班渡轮六点开"}, {"text": "每周五发布"})
    whole = rows.replace("\n", "\r\n").encode(encoding)
    place = town({FACTS: (before := whole[: len(whole) - cut])})
    old = texts(place, "k")
    result = add(place, "k", "茶要趁热喝")
    after = (place.root / FACTS).read_bytes()
    if (encoding, cut) in CUT_BEYOND_TELLING:
        assert "unfinished last row" in result.output
        assert (result.exit_code, after) == (1, before)
        return
    assert result.exit_code == 0
    assert after.startswith(before)
    assert after.decode(encoding, "replace").endswith("}\r\n")
    assert old | {"茶要趁热喝"} <= texts(place, "k")


def test_twenty_writers_at_once_lose_nothing(town):
    place = town({FACTS: '{"text": "first"}'})
    with ThreadPoolExecutor(20) as pool:
        rows = list(pool.map(lambda n: remember(ActingSeat(place.root, "k"), f"n{n}"), range(20)))
    assert texts(place, "k") == {"first", *(f"n{n}" for n in range(20))}
    assert len({row["id"] for row in rows}) == 20
    assert len((place.root / FACTS).read_text().splitlines()) == 21


def test_check_finds_dangling_ends_and_shared_ids_and_repeats_no_words(town):
    facts = jsonl({"id": "f-1", "text": "resign", "subject": "Job"}, {"id": "F-1", "text": "quit"})
    links = jsonl({"from": "f-1", "to": "job"}, {"from": "a", "to": "divorce"})
    found = town({"a.md": "", FACTS: facts, LINKS: links}).findings()
    places = [(f.path, f.line, f.code) for f in found]
    assert places == [(FACTS, 2, "duplicate-fact"), (LINKS, 2, "dangling-record")]
    assert not any(word in str(f) for f in found for word in ("resign", "quit", "divorce"))
