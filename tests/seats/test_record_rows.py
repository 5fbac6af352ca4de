"""What a row of facts or links names, and who reads it."""

from support import jsonl, only, shared

from teaparty_site.access.decisions import Decisions
from teaparty_site.base.disk import cache_folder
from teaparty_site.workspace import parsed_records
from teaparty_site.workspace.load import Reader
from teaparty_site.workspace.records import FACTS, read_records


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
        patched.delattr(parsed_records, "split_rows")
        assert w.run("remember", "Oolong", "--seat", "k").exit_code == 0
    assert {fact.text for fact in w.view("k").facts.values()} == {"Tea", "Oolong"}


def test_only_changed_runs_of_rows_are_parsed_and_the_result_is_a_fresh_ones(town, monkeypatch):
    monkeypatch.setattr(parsed_records, "_ROWS_PER_RUN", 4)
    rows = [jsonl({"text": f"Tea {n}", "visibility": "shared"}).strip() for n in range(9)]
    rows[5] = "no JSON"
    w = town({"vault/facts.jsonl": ""})
    parsed, read_rows = [], parsed_records.read_rows

    def counting(path, run, *rest):
        parsed.extend(line for line, _ in run)
        return read_rows(path, run, *rest)

    def lines_parsed(rows):
        data = "\n".join(rows).encode()
        (w.root / FACTS).write_bytes(data)
        parsed.clear()
        workspace = Reader(w.root).load()
        assert ([*workspace.records], [*workspace.findings]) == read_records(FACTS, data, False)
        return parsed

    monkeypatch.setattr(parsed_records, "read_rows", counting)
    assert len(lines_parsed(rows)) == 9
    assert lines_parsed([*rows, '{"text": "Oolong"}']) == [9, 10]
    assert b"Oolong" in (cache_folder(w.root) / "records").read_bytes()
    Reader(w.root, records=False).load()
    assert lines_parsed(rows) == [9]
    assert b"Oolong" not in (cache_folder(w.root) / "records").read_bytes()
    assert len(lines_parsed(rows[1:])) == 8


def test_rows_judged_together_have_the_readers_that_each_has_alone(town):
    keys = [
        {},
        *({"visibility": name} for name in ("public", "shared", "private", "restricted", "what")),
        {"visibility": "private", "owner": "home"},
        {"visibility": "shared", "publish": False},
        {"publish": False},
        {"access": {"read": ["home"]}},
        {"access": {"read": ["home"], "write": ["nobody"]}},
        {"visibility": "shared", "access": {"deny": ["home"]}},
    ]
    kinds = [{"text": "Tea"}, {"from": "a", "to": "b"}]
    sources = [{}, {"source": "open.md"}, {"source": "gone.md"}]
    rows = [kind | source | said for kind in kinds for source in sources for said in keys]
    w = town({FACTS: jsonl(*rows, *rows), "open.md": "---\nvisibility: shared\n---\n"})
    decisions = Decisions(Reader(w.root).load())
    for seat in ("k", "home", "public"):
        alone = [record for record, verdict in decisions.records if seat in verdict.readers]
        assert alone and decisions.records_for(seat) == alone
    assert len(decisions.findings) == len(set(decisions.findings)) > 0
