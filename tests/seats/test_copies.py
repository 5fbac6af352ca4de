import random
import textwrap

import pytest
from support import jsonl, only, public, shared

from teaparty_site.checks.copies import copy_findings

PLAN = (
    "We will leave the harbour office in March, tell nobody before the audit closes, "
    "and offer Mira the northern workshop if she signs by the winter fair."
)
CHINESE = (
    "我打算三月离开港口的办公室，审计结束之前不告诉任何人，"
    "如果她在冬季集市前签字就把北边的作坊交给她。"
)
FACTS = "vault/facts.jsonl"


def found(town, files):
    return sorted(copy_findings(town(files).views()))


def spots(town, files):
    return [(finding.path, finding.line) for finding in found(town, files)]


@pytest.mark.parametrize("text", [PLAN, CHINESE])
def test_a_copy_is_found_through_wrapping_quoting_emphasis_and_case(town, text):
    pasted = "\n".join(f"> **{line.upper()}**" for line in textwrap.wrap(text, 20))
    files = {"h.md": only("k", f"Diary\n{text}"), "p.md": public(f"%% a\nb %%\nHi\n\n{pasted}")}
    [finding] = found(town, files)
    assert (finding.path, finding.line, finding.level) == ("p.md", 8, "error")
    assert "h.md:6" in finding.message
    assert "home, public, work_k" in finding.message
    assert text[:12].lower() not in str(finding).lower()
    assert finding.about == "".join(filter(str.isalnum, text.lower()))


def test_every_run_of_25_words_is_found_and_none_of_20(town):
    chance = random.Random(1)

    def words(count):
        return " ".join("".join(chance.choices("abcdefghijklmnop", k=7)) for _ in range(count))

    files = {}
    for number in range(60):
        run = words(25 if number % 2 else 20)
        files[f"h{number}.md"] = only("k", f"{words(number)} {run} {words(number % 3)}")
        files[f"p{number}.md"] = public(f"{words(number % 7)} {run}")
    assert {path for path, _ in spots(town, files)} == {f"p{n}.md" for n in range(1, 60, 2)}


def test_each_of_three_pastes_is_found_and_only_public_is_an_error(town):
    files = {"h.md": only("k", PLAN), "a.md": public(PLAN), "b.md": public(PLAN)}
    levels = [(f.path, f.level) for f in found(town, files | {"c.md": shared(PLAN)})]
    assert levels == [("a.md", "error"), ("b.md", "error"), ("c.md", None)]


def test_the_same_readers_gain_nothing(town):
    assert not found(town, {"a.md": public(PLAN), "b.md": public(PLAN), "h.md": only("k", CHINESE)})


def test_boilerplate_is_no_finding_but_a_copy_beside_it_is(town):
    files = {f"{n}.md": (public if n % 2 else shared)(PLAN) for n in range(8)}
    files |= {"h.md": only("k", f"{PLAN}\n{CHINESE}"), "p.md": public(f"{PLAN}\n{CHINESE}")}
    assert [finding.path for finding in found(town, files)] == ["p.md"]


def test_a_template_used_once_is_no_finding(town):
    assert not found(town, {"Templates/day.md": PLAN, "p.md": public(PLAN)})


def test_a_private_callout_is_a_source_and_shelters_a_copy(town):
    callout = public(f"Hello\n\n> [!private]\n> {PLAN}\n\nBye")
    files = {"h.md": only("k", PLAN), "a.md": callout, "p.md": public(PLAN)}
    [finding] = found(town, files)
    assert finding.path == "p.md"
    assert "private callout at a.md:7" in finding.message


def test_facts_and_descriptions_are_sources_and_copies(town):
    rows = jsonl({"text": PLAN}, {"text": CHINESE, "visibility": "public", "source": "h.md"})
    files = {FACTS: rows, "h.md": only("k", CHINESE)}
    files["p.md"] = f"---\npublish: true\ndescription: {PLAN}\n---\n"
    assert spots(town, files) == [("p.md", 3), (FACTS, 2)]


def test_a_fact_that_quotes_its_own_source_hides_nothing(town):
    assert not found(town, {FACTS: jsonl({"text": PLAN, "source": "p.md"}), "p.md": public(PLAN)})


def test_addresses_and_plugin_settings_are_no_passages(town):
    address = "https://example.org/" + "/".join(PLAN.split())
    for text in (address, f"```dataview\n{CHINESE}\n```"):
        assert not found(town, {"h.md": only("k", text), "p.md": public(text)})


def test_what_continuity_writes_twice_is_no_finding(town):
    words = " ".join(f"kettle{chr(97 + n)}" for n in range(26))
    wide = "---\nvisibility: shared\n---\n" + words
    log, memory = "seats/k/.teaparty/sessions/2026-05-18.md", "p/.teaparty/memory/decisions.md"
    for files, count in (
        ({log: words, memory: wide}, 0),
        ({"seats/k/.teaparty/checkpoints/a.md": words, "b.md": wide}, 0),
        ({log: words, "b.md": wide}, 1),
    ):
        assert len(town(files).findings("copied-passage")) == count
