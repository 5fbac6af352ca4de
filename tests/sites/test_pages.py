"""Dashboards, project and subject pages, and what stands under a note."""

import posixpath
import re
from html import unescape

import pytest
from support import THREE_SEATS, jsonl, note, only, public, shared

from teaparty_site.graph.project_memory import Memory
from teaparty_site.protocols.sessions.logs import sessions_in
from teaparty_site.site.context import Site
from teaparty_site.site.pages.snippets import opening

LOG = "seats/k/.teaparty/sessions/2026-05-18.md"
AMBER = "projects/amber/.teaparty/"
PROTOCOL = note(
    "project: {id: amber, owner_seats: [k, work_k], source_idea: ideas/resign.md}\n"
    "context: {required: [z.md, a.md], related: [ideas/salary.md]}",
    "## Purpose\nFind quotes.",
)


def page(site, url=""):
    return site[f"{url}index.html"].decode()


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def section(html, name):
    return html.partition(f"tp-{name}-section")[2].partition("</section>")[0]


@pytest.mark.parametrize(
    "log",
    [
        "## Done\n- old\n## Next\n- stale\n## Done\n- a\n## Decided\n- b\n## Next\n- c\n- d",
        "## 早\n### 待办\n- stale\n## 晚\n### 完成\n- a\n### 决定\n- b\n### 下一步\n- c\n- d",
        "Next: stale\n\n---\n\n**Done:** a\n**Decided**: b\n**Next steps**\n- c\n- d",
        "- Next: stale\n\n# Later\n- 已完成：a\n- 决策：b\n- 下一步：\n  - c\n  - d\n- Mood: fine",
        "## Done\nold\n## ✅ DONE\na\n## Decided / 决定\nb\n## Next\n- [x] e\n- [ ] c\n- [ ] d\n"
        "```\nDone: code\n```\n## Notes\n- aside",
    ],
)
def test_a_log_reads_alike_however_it_is_laid_out(town, log):
    [session] = sessions_in(town({LOG: log}).view("k"))
    latest = session.latest
    assert len(session.entries) == 2
    assert (latest.done, latest.decided, latest.next) == (["a"], ["b"], ["c", "d"])


@pytest.mark.parametrize(
    "progress",
    [
        "Intro\n## Current focus\nShip\n## Past\nx",
        "# 进度\n## 当前焦点（5 月）\n- [x] old\n- [ ] Ship",
        "Intro\n\n**Focus:** Ship\n\nMore",
        "# Progress\nShip\n\nMore",
    ],
)
def test_the_focus_is_what_is_labelled_so_or_else_what_comes_first(town, progress):
    view = town({AMBER + "protocol.md": PROTOCOL, AMBER + "memory/progress.md": progress}).view("k")
    assert Memory(view).projects["projects/amber"].focus.lines == ["Ship"]


def test_home_shows_a_seat_its_own_next_items_and_focus(town):
    w = town(
        {
            LOG: "## Next\n- stale\n## Next\n- call <b>Zhou</b> `<script>`",
            "seats/k/.teaparty/memory/progress.md": "Focus: the ledger",
        }
    )
    home = page(w.site("k"))
    assert "call Zhou <code>&lt;script&gt;</code>" in home and "stale" not in home
    assert "the ledger" in home.partition("tp-focus")[2].partition("</section>")[0]
    assert "Zhou" not in w.site("work_k").text


def test_a_home_note_leads_and_a_hidden_one_is_as_if_missing(town):
    policy = "owner: k\nseats: {k: {home: Diary.md}, home: {home: Diary.md}}\n"
    files = {"a.md": shared("hello")}
    w = town(files | {"diary.md": "# Dear diary\nquince"}, policy=policy)
    assert "quince" in page(w.site("k")).partition('class="tp-body"')[2]
    assert w.site("home") == town(files, policy=policy).site("home")
    assert "diary" not in w.site("home").text.lower()


def test_a_plain_vault_gets_hubs_and_no_empty_panel(town):
    w = town({"a.md": "[[hub]]", "b.md": "[[hub]]", "hub.md": "x", "lone.md": "y"}, policy="")
    home = words(page(w.site("owner")))
    assert "Most linked hub 2 backlinks" in home
    assert "Unlinked notes" not in home
    assert "Latest sessions" not in home and "Current focus" not in home
    assert "Nothing has been published" in page(w.site("public"))


def test_a_project_shows_its_context_in_order_and_never_names_what_is_hidden(town):
    files = {
        AMBER + "protocol.md": PROTOCOL,
        AMBER + "memory/decisions.md": "## Stay on SQLite\nOne writer.",
        "projects/amber/z.md": "# Zebra",
        "projects/amber/a.md": "# Ant",
        "roundtables/review.md": shared("# The review\n[[projects/amber/a]]"),
        "roundtables/other.md": shared("# Another matter"),
        "vault/facts.jsonl": jsonl({"text": "Four users", "source": "projects/amber/a.md"}),
    }
    w = town(files | {"ideas/resign.md": only("k"), "ideas/salary.md": only("k")})
    mine = words(page(w.site("k"), "-/projects/amber/"))
    assert "Zebra Required Ant Required salary Related" in mine
    for shown in ("came from resign", "Stay on SQLite One writer.", "The review", "Four users"):
        assert shown in mine
    assert "Another matter" not in mine
    theirs = w.site("work_k")
    assert theirs == town(files).site("work_k")
    assert "resign" not in theirs.text and "salary" not in theirs.text


def test_a_project_shows_its_newest_decisions_and_no_panel_over_nothing(town):
    decisions = "".join(f"## Choice {day}\n\n2026-05-0{day} · k\n\n" for day in (9, *range(1, 8)))
    files = {
        AMBER + "protocol.md": PROTOCOL,
        AMBER + "memory/decisions.md": decisions,
        AMBER + "memory/debugging.md": "# Amber lessons\n",
    }
    shown = words(page(town(files).site("k"), "-/projects/amber/"))
    assert re.findall(r"Choice (\d)", shown) == list("976543")
    assert "and 2 more" in shown and "Debugging" not in shown


def test_a_link_to_a_successor_on_the_same_page_stays_there(town):
    old = {"id": "old", "text": "At six", "subject": "Ferry"}
    facts = jsonl(old, {"id": "new", "text": "At seven", "subject": "Ferry", "supersedes": "old"})
    html = page(town({"vault/facts.jsonl": facts}).site("k"), "-/subjects/ferry/")
    assert '<a href="#fact-new">At seven</a>' in html and 'id="fact-new"' in html


def test_a_subject_runs_newest_first_with_superseded_facts_struck_through(town):
    facts = jsonl(
        {"id": "a", "text": "At six", "subject": "Ferry", "date": "2026-03-01"},
        {"text": "At <7>", "subject": "Ferry", "date": "2026-05-01", "supersedes": "a"},
    )
    html = town({"vault/facts.jsonl": facts}).site("k").page("subject:Ferry")
    assert html.index("<p>At &lt;7&gt;</p>") < html.index("<del>At six</del>")


def test_a_note_shows_its_facts_and_its_relations_both_ways(town):
    site = town(
        {
            "a.md": "- depends_on [[b]]",
            "b.md": "text",
            "vault/links.jsonl": jsonl({"from": "b.md", "to": "a.md", "type": "seeded"}),
            "vault/facts.jsonl": jsonl({"text": "Tea cools", "source": "b.md"}),
        }
    ).site("k")
    assert "depends_on → b seeded ← b" in words(section(site.page("a.md"), "relations"))
    assert "seeded → a depends_on ← a" in words(section(site.page("b.md"), "relations"))
    assert "Tea cools" in section(site.page("b.md"), "drawn")


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("One. Brew [[b|it]] with [[c]] & care. Three.", "Brew <mark>it</mark> with c &amp; care."),
        ("第一句。先看[[b]]再说！第三句。", "先看<mark>b</mark>再说！"),
        ("x\n\n## On [[b]]\ny", "On <mark>b</mark>"),
    ],
)
def test_a_backlink_comes_with_its_sentence(town, text, sentence):
    assert f"<p>{sentence}</p>" in town({"a.md": text, "b.md": ""}).site("k").page("b.md")


def test_a_sentence_of_many_links_is_cut_between_them(town):
    names = [f"n{i}" for i in range(120)]
    site = town({"all.md": "".join(f"[[{n}]]" for n in names)} | {f"{n}.md": "" for n in names})
    built = site.site("k")
    for name in names:
        found = section(built.page(f"{name}.md"), "backlinks")
        assert f"<mark>{name}</mark>" in found and len(found) < 600
        assert not re.search("[\ufdd0-\ufdef]", found)


def test_only_a_notes_owner_sees_who_else_reads_it(town):
    w = town({"a.md": note("access: {read: [work_k]}"), "b.md": "", "c.md": public()})
    mine = w.site("k")
    assert "Also read by work_k" in mine.page("a.md")
    assert "Only this seat" in mine.page("b.md") and "anyone may read" in mine.page("c.md")
    assert "tp-readers" not in w.site("work_k").page("a.md") + w.site("public").page("c.md")


def test_a_nested_tag_is_listed_under_its_parent(town):
    site = town({"a.md": "# Oolong note\n#tea/oolong"}).site("k")
    assert "#tea/oolong 1 Oolong note" in words(site.page("tag:tea"))


def test_long_lists_are_bounded_and_every_link_leads_to_a_page(town):
    facts = ({"text": f"fact {i}", "subject": "Amber", "source": "hub.md"} for i in range(210))
    files = {f"n/{i}.md": f"- part_of [[hub]] #t/{i % 2}" for i in range(210)}
    files |= {f"lone{i}.md": "" for i in range(7)}
    files |= {"hub.md": "", AMBER + "protocol.md": PROTOCOL, LOG: "Next: [[hub]]"}
    w = town(files | {"vault/facts.jsonl": jsonl(*facts)}, policy=THREE_SEATS + "language: zh\n")
    site = w.site("k")
    assert section(site.page("hub.md"), "backlinks").count("<li>") == 30
    pages = (page(site, f"-/backlinks/hub/{part}") for part in ("", "-2/"))
    assert [html.count("<mark>") for html in pages] == [200, 11]
    for path in (path for path in site if path.endswith("index.html")):
        for href in set(re.findall(r'<a [^>]*href="(\.[^"#?]*)', site[path].decode())):
            target = posixpath.join(posixpath.dirname(path), href, "index.html")
            assert posixpath.normpath(target) in site, (path, href)


def test_a_list_shows_a_notes_first_prose(town):
    body = "# T\n\n![image](https://example.org/a.png) ![[b]]\n\n```\ncode\n```\n\n> [!tip]\n> R&D[^1] on [[b|tea]]\n\n[^1]:"
    site = town({"x/a.md": body, "x/b.md": "```\n" + "code\n" * 200 + "```\n\nat last"}).site("k")
    assert "<p>R&amp;D on tea" in page(site, "x/") and "<p>at last</p>" in page(site, "x/")
    assert 'name="description" content="R&amp;D on tea' in page(site, "x/a/")


def test_a_callout_with_no_title_gets_one_in_the_sites_language(town):
    files = {"a.md": "> [!private]\n> x\n\n> [!recipe]\n> y"}
    assert words(town(files).site("k").body("a.md")) == "Private x Recipe y"
    assert words(town(files, policy="language: zh").site("owner").body("a.md")) == "私密 x Recipe y"


def test_what_a_protocol_joins_up_is_not_called_unlinked(town):
    files = {
        "team/PARTS.md": "| Part | Owns |\n|---|---|\n| P01 | src |",
        "workspace/outline.md": note("stage: a\nupstream: [brief.md]"),
        "workspace/brief.md": "",
        "lone.md": "",
    }
    unlinked = page(town(files).site("k")).partition("Unlinked notes")[2].partition("</section>")[0]
    assert words(unlinked) == "lone"


def test_a_folder_lists_its_notes_by_title_but_numbered_files_by_number(town):
    files = {"x/a.md": "# Pear", "x/b.md": "# Fig", "x/10 c.md": "# Ash", "x/2 d.md": "# Yew"}
    rows = page(town(files).site("k"), "x/").partition('"tp-rows">')[2].partition("</ul>")[0]
    assert words(rows) == "Yew Ash Fig Pear"


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("| hot<br>tea |\n|-|", "hot tea"),
        ("hot<div>tea</div>now", "hot tea now"),
        ("<table><tr><td>hot</td><td>tea</td></tr></table>", "hot, tea"),
        ("h**o**t t<b>e</b>a[^1]\n\n[^1]: aside", "hot tea"),
        ("x" + "&" * 90, "x" + "&" * 90),
    ],
    ids=["break", "block", "cells", "footnote", "entities"],
)
def test_a_description_is_of_whole_words_kept_apart(town, body, shown):
    site = Site(town({"a.md": body}).view("k"))
    assert opening(site, site.view.notes["a.md"]) == shown


def test_a_description_never_ends_in_half_a_link(town):
    files = {f"{n}.md": f"```\n{'x' * n}\n```\n" + "[[a]]" * 9 for n in range(8400, 8480)}
    site = Site(town(files).view("k"))
    assert set("".join(opening(site, note) for note in site.view.notes.values())) == {"a"}
