"""What a row of facts or links names, and who reads it."""

from support import jsonl, only, shared

from teaparty_site.workspace import parsed_files


def test_a_link_from_a_hidden_note_does_not_move_to_its_namesake(town):
    notes = {"a/plan.md": only("k"), "b/a/plan.md": shared(), "goal.md": shared()}
    w = town(notes | {"vault/links.jsonl": jsonl({"from": "a/plan.md", "to": "goal"})})
    assert w.view("home").relations == ()
    assert [start.name for start, _, _ in w.view("k").relations] == ["a/plan.md"]


def test_a_private_record_reaches_the_owner_only_through_its_source(town):
    rows = [{"text": name, "source": f"{name}.md", "visibility": "private"} for name in "ab"]
    w = town({"a.md": only("k"), "b.md": only("home"), "vault/facts.jsonl": jsonl(*rows)})
    assert [fact.text for fact in w.view("k").facts.values()] == ["a"]


def test_rows_of_the_mcp_memory_server_are_facts_and_links(town):
    rows = jsonl(
        {"type": "entity", "name": "Ann", "entityType": "person", "observations": ["Tall", "Kind"]},
        {"type": "entity", "name": "Acme", "entityType": "firm", "observations": []},
        {"type": "relation", "from": "Ann", "to": "Acme", "relationType": "works_at"},
    )
    w = town({"vault/facts.jsonl": rows})
    view = w.view("k")
    assert {(fact.subject, fact.text, fact.tags) for fact in view.facts.values()} == {
        ("Ann", "Tall", ("person",)),
        ("Ann", "Kind", ("person",)),
        ("Acme", "Acme (firm)", ("firm",)),
    }
    assert [(a.name, b.name, kind) for a, b, kind in view.relations] == [
        ("Ann", "Acme", "works_at")
    ]
    assert not w.findings() and not w.view("home").facts and not w.view("home").relations


def test_remembering_a_fact_reads_no_other(town, monkeypatch):
    w = town({"vault/facts.jsonl": jsonl({"text": "Tea"})})
    with monkeypatch.context() as patched:
        patched.delattr(parsed_files, "read_records")
        assert w.run("remember", "Oolong", "--seat", "k").exit_code == 0
    assert {fact.text for fact in w.view("k").facts.values()} == {"Tea", "Oolong"}
