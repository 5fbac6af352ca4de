import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import THREE_SEATS, jsonl, only, shared

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.remember import remember

FACTS, LINKS = "vault/facts.jsonl", "vault/links.jsonl"
FERRY = {"id": "f-1", "text": "Ferry at six", "subject": "Ferry", "visibility": "public"}


def add(place, seat, *args):
    return json.loads(place.run("remember", "--json", "--seat", seat, *args).stdout)


def current(place, seat):
    return sorted(f.text for f in place.view(seat).facts.values() if not f.superseded_by)


@pytest.mark.parametrize("escaped", [True, False])
def test_the_same_fact_or_link_is_stored_once(town, escaped):
    row = json.dumps({"id": "f-1", "text": "末班 Ferry 六点开。"}, ensure_ascii=escaped)
    place = town({FACTS: row, "a.md": ""})
    again = add(place, "k", "末班  ferry 六点开")
    assert (again["id"], again["added"]) == ("f-1", False)
    assert (place.root / FACTS).read_text() == row
    assert add(place, "k", "末班 ferry 六点开", "--date", "2020-01-01")["added"]
    first, second = (add(place, "k", "--from", "a", "--to", "f-1") for _ in range(2))
    assert (first["added"], second["added"], second["id"]) == (True, False, first["id"])


def test_twenty_writers_of_one_fact_store_it_once(town):
    place = town({})
    with ThreadPoolExecutor(20) as pool:
        rows = list(pool.map(lambda _: remember(ActingSeat(place.root, "k"), "tea"), range(20)))
    assert len({row["id"] for row in rows}) == sum(row["added"] for row in rows) == 1


def test_following_the_answers_leaves_one_current_fact_for_everyone(town):
    place, new = town({FACTS: jsonl(FERRY)}), ("Ferry at eight", "--subject", "ferry")
    assert [fact["id"] for fact in add(place, "k", *new)["may_replace"]] == ["f-1"]
    assert add(place, "k", *new, "--supersedes", "f-1")["others_see_old"]
    assert (current(place, "k"), current(place, "public")) == (["Ferry at eight"], ["Ferry at six"])
    assert not add(place, "k", *new, "--supersedes", "f-1", "--same-audience")["others_see_old"]
    assert current(place, "k") == current(place, "public") == ["Ferry at eight"]
    back = add(place, "k", "Ferry at six", "--subject", "Ferry")
    assert back["added"] and [fact["text"] for fact in back["may_replace"]] == ["Ferry at eight"]


def test_a_forgotten_fact_leaves_every_reader_and_can_be_said_again(town):
    links = jsonl({"from": "a", "to": "f-1"})
    place = town({FACTS: jsonl(FERRY, {"text": "Tea"}), LINKS: links, "a.md": shared()})
    assert "f-1" in place.run("recall", "ferry", "--seat", "home").output
    assert "may not write" in place.run("forget", "f-1", "--seat", "home").stderr
    assert place.run("forget", "F-1", "--seat", "k").exit_code == 0
    for command in (("recall", "ferry"), ("grep", "Ferry"), ("graph", "export")):
        assert "six" not in place.run(*command, "--seat", "home").output
    assert (current(place, "k"), current(place, "public")) == (["Tea"], [])
    assert not place.view("home").relations and not place.findings()
    assert place.run("build").exit_code == place.run("verify").exit_code == 0
    assert place.run("forget", "f-1", "--seat", "k").exit_code == 1
    assert add(place, "k", "Ferry at six")["added"]


def test_a_link_is_forgotten_by_its_id_or_its_ends(town):
    place = town({LINKS: jsonl({"from": "a", "to": "b"}), "a.md": shared(), "b.md": shared()})
    own = add(place, "home", "--from", "b", "--to", "a")["id"]
    assert len(place.view("home").relations) == 2
    assert place.run("forget", own, "--seat", "home").exit_code == 0
    assert place.run("forget", "--from", "a", "--to", "b", "--seat", "k").exit_code == 0
    assert not place.view("home").relations and not place.findings()


def test_a_seat_that_may_not_write_the_file_forgets_nothing(town):
    policy = THREE_SEATS + "folders: {vault: {access: {write: [k]}}}"
    place = town({FACTS: jsonl(FERRY | {"owner": "home"})}, policy=policy)
    assert place.run("forget", "f-1", "--seat", "home").exit_code == 1
    assert current(place, "home")


def test_check_reports_a_retraction_whose_row_was_edited(town):
    place = town({FACTS: jsonl(FERRY)})
    place.run("forget", "f-1", "--seat", "k")
    place.write({FACTS: (place.root / FACTS).read_text().replace("six", "ten")})
    assert [(f.line, f.code) for f in place.findings()] == [(2, "dangling-record")]


@pytest.mark.parametrize("source", ["plan.md", "a/plan.md", "[[a/plan]]"])
def test_no_namesake_stands_in_for_a_hidden_source(town, source):
    notes = {"plan.md": only("k"), "a/plan.md": only("k"), "x/a/plan.md": shared()}
    place = town(notes | {FACTS: jsonl(FERRY | {"source": source})})
    assert place.view("home").facts["f-1"].source is None
    assert place.view("k").facts["f-1"].source in ("plan.md", "a/plan.md")
