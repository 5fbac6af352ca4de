"""Recall by meaning, with a real, small model."""

import asyncio
import json
import threading

import pytest
from mcp import Client
from small_model import NAME
from support import SITE_YML, jsonl, note, only, shared

from teaparty_site.build.indexes import index_of
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.mcp_server import server_for
from teaparty_site.memory.recall import recall
from teaparty_site.recall.meaning import switch, vectors

WORDS_ONLY = "owner: k\nseats: [k, work_k]\n"
POLICY = WORDS_ONLY + f"recall: {{semantic: true, model: {NAME}}}\n"
DOG = "The dog has to see the vet on Friday."
SECRET = "Our company will be sold to a rival in the spring."
FILES = {
    "a.md": note("visibility: shared\ntags: [home]", f"Buy more stamps.\n\n## Later\n\n{DOG}"),
    "b.md": shared("Green tea is steeped at eighty degrees."),
    "c.md": shared("The train to Paris leaves at noon."),
}
ABOUT_THE_DOG, ABOUT_THE_SALE = "puppy veterinarian appointment", "business acquired by competitor"


@pytest.fixture
def embedded(monkeypatch):
    """Each text that the model is given."""
    model, reason = switch._model(NAME)
    assert model, reason
    texts, embed = [], type(model).embed
    monkeypatch.setattr(type(model), "embed", lambda m, some: texts.extend(some) or embed(m, some))
    return texts


def ask(workspace, query, seat="work_k"):
    return recall(ActingSeat(workspace.root, seat), query)


def paths(workspace, query, seat="work_k"):
    return [hit.path for hit in ask(workspace, query, seat).hits]


def store_of(workspace, seat):
    [file] = index_of(workspace.root, seat).folder.rglob("*.vectors")
    return file


def vector_of(text):
    return vectors.rounded(switch._model(NAME)[0].embed([text])[0])


def test_a_question_finds_its_sentence_by_other_words(town):
    workspace = town(FILES, policy=POLICY)
    hit = ask(workspace, ABOUT_THE_DOG).hits[0]
    assert (hit.path, hit.heading, hit.snippet) == ("a.md", "Later", DOG)
    assert paths(workspace, "sencha brewing temperature")[0] == "b.md"
    assert paths(workspace, "quantum chromodynamics") == []
    assert paths(town(FILES, policy=WORDS_ONLY), ABOUT_THE_DOG) == []


@pytest.mark.parametrize(
    ("narrowing", "found"),
    [("tag:home", True), ("-tag:home", False), ("-stamps", False), ('"to Paris"', False)],
)
def test_filters_exclusions_and_phrases_hold(town, narrowing, found):
    workspace = town(FILES, policy=POLICY)
    assert ("a.md" in paths(workspace, f"{ABOUT_THE_DOG} {narrowing}")) == found


def test_a_fact_found_by_meaning_ranks_under_its_successor(town):
    old = {"id": "old", "text": DOG, "visibility": "shared"}
    new = {"id": "new", "text": "Moved to Monday.", "supersedes": "old", "visibility": "shared"}
    workspace = town({"vault/facts.jsonl": jsonl(old, new)}, policy=POLICY)
    assert [hit.id for hit in ask(workspace, ABOUT_THE_DOG).hits] == ["new", "old"]


def test_hidden_text_changes_no_hit_and_no_score(town):
    hidden = {
        "c.md": FILES["c.md"] + f"\n\n> [!private]\n> {SECRET}\n",
        "d.md": only("k", f"{SECRET}\n\n{DOG}\n\nThe cat sees the vet too."),
    }
    without, beside = town(FILES, policy=POLICY), town(FILES | hidden, policy=POLICY)
    assert beside.run("reindex").exit_code == 0
    for query in (ABOUT_THE_DOG, ABOUT_THE_SALE, "train"):
        assert ask(beside, query) == ask(without, query)
    assert {"c.md", "d.md"} <= set(paths(beside, ABOUT_THE_SALE, "k"))
    assert vector_of(SECRET) not in store_of(beside, "work_k").read_bytes()


def test_a_sentence_is_embedded_once_for_all_seats_and_edits(town, embedded):
    workspace = town(FILES, policy=POLICY)
    assert workspace.run("build").exit_code == 0
    assert embedded.count(DOG) == 1
    embedded.clear()
    workspace.write({"a.md": FILES["a.md"] + "\n\nWater the roses."})
    assert workspace.run("reindex").exit_code == 0
    assert embedded == ["Water the roses."]
    afresh = town(FILES | {"a.md": FILES["a.md"] + "\n\nWater the roses."}, policy=POLICY)
    assert ask(workspace, "gardening") == ask(afresh, "gardening")


def test_revoked_text_loses_its_vector_even_with_no_query(town):
    workspace = town(FILES | {"d.md": shared(SECRET)}, policy=POLICY)
    assert paths(workspace, ABOUT_THE_SALE)[0] == "d.md"
    assert vector_of(SECRET) in store_of(workspace, "work_k").read_bytes()
    workspace.write({"d.md": only("k", SECRET)})
    ActingSeat(workspace.root, "work_k").index()
    assert vector_of(SECRET) not in store_of(workspace, "work_k").read_bytes()
    assert "d.md" not in paths(workspace, ABOUT_THE_SALE)
    workspace.write({SITE_YML: WORDS_ONLY})
    assert not [*ActingSeat(workspace.root, "work_k").index().folder.rglob("*.vectors")]


def test_text_revoked_while_it_is_embedded_gets_no_vector(town, monkeypatch):
    workspace = town({"d.md": shared(SECRET), "c.md": FILES["c.md"]}, policy=POLICY)
    secret, rounded = vector_of(SECRET), vectors.rounded

    def revoking(vector):
        workspace.write({"d.md": only("k", SECRET)})
        ActingSeat(workspace.root, "work_k").index()
        return rounded(vector)

    monkeypatch.setattr(vectors, "rounded", revoking)
    ActingSeat(workspace.root, "work_k").index().meaning.vectors().complete()
    held = store_of(workspace, "work_k").read_bytes()
    assert secret not in held
    assert vector_of("The train to Paris leaves at noon.") in held


def test_a_query_embeds_a_little_and_says_what_is_left(town, monkeypatch):
    monkeypatch.setattr(vectors, "QUERY_BATCH", 2)
    workspace = town(FILES, policy=POLICY)
    result = workspace.run("recall", "--seat", "work_k", "--json", "train")
    assert json.loads(result.stdout)[0]["path"] == "c.md"
    assert "by meaning: 3 sentences." in result.stderr
    assert "by meaning: 1 sentence." in ask(workspace, "train").notice
    assert ask(workspace, "train").notice == ""


def test_the_server_goes_on_in_the_background(town, monkeypatch):
    monkeypatch.setattr(vectors, "QUERY_BATCH", 0)
    actor = ActingSeat(town(FILES, policy=POLICY).root, "work_k")

    async def talk():
        async with Client(server_for(actor)) as client:
            first = await client.call_tool("recall", {"query": ABOUT_THE_DOG})
            for thread in threading.enumerate():
                if thread.name == "embedding":
                    thread.join()
            return first, await client.call_tool("recall", {"query": ABOUT_THE_DOG})

    first, second = (result.content[0].text for result in asyncio.run(talk()))
    assert "Not yet searched by meaning" in first
    assert DOG in second
    assert "Not yet" not in second


@pytest.mark.parametrize("damage", ["file", "vector"])
def test_damaged_vectors_are_made_again(town, damage):
    workspace = town(FILES, policy=POLICY)
    before, file = ask(workspace, ABOUT_THE_DOG), store_of(workspace, "work_k")
    data, vector = file.read_bytes(), vector_of(DOG)
    file.write_bytes(data.replace(vector, vector[::-1]) if damage == "vector" else data[::-1])
    assert file.read_bytes() != data
    assert ask(workspace, ABOUT_THE_DOG) == before


def test_without_the_model_recall_says_so_once_and_goes_by_words(town):
    workspace = town(FILES, policy=WORDS_ONLY + "recall: {semantic: true, model: ./nowhere}\n")
    actor = ActingSeat(workspace.root, "work_k")
    first, second = recall(actor, "train"), recall(actor, "train")
    assert first.hits == second.hits == ask(town(FILES, policy=WORDS_ONLY), "train").hits
    assert "words alone" in first.notice
    assert second.notice == ""
    for command in ("build", "reindex"):
        result = workspace.run(command)
        assert (result.exit_code, result.stderr.count("words alone")) == (0, 1)


def test_a_misspelt_setting_is_refused(town):
    result = town(FILES, policy=WORDS_ONLY + "recall: {semantik: true}\n").run("reindex")
    assert result.exit_code == 2
    assert "semantic" in result.stderr
