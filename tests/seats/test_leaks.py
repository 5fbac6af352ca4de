"""Small inputs that other publishers leak. Each also shows that the rightful reader is served."""

import pytest
from support import THREE_SEATS, jsonl, note, only, public, shared

from teaparty_site import open_recall

FACTS, LINKS = "vault/facts.jsonl", "vault/links.jsonl"


def test_an_attachment_travels_only_with_a_readable_passage(town):
    files = {"pay.md": "![[slip.png]]", "a.md": public("hello\n\n> [!private]\n> ![[slip.png]]")}
    workspace = town(files | {"attachments/slip.png": b"SLIP", "stray.pdf": b"STRAY"})
    assert "slip" not in workspace.site("public").text.lower()
    assert "SLIP" in workspace.site("k").text
    assert "stray" not in workspace.site("k").text.lower()


@pytest.mark.parametrize(
    ("user", "file", "arrives"),
    [
        ("a.md", "files/x.png", True),
        ("a.md", "seats/k/x.png", False),
        ("seats/home/a.md", "seats/home/x.png", True),
        ("seats/home/a.md", "files/x.png", False),
        ("seats/home/a.md", "open/x.png", True),
        ("a.md", "denied/x.png", False),
    ],
)
def test_a_note_cannot_carry_off_someone_elses_attachment(town, user, file, arrives):
    policy = (
        THREE_SEATS + "folders: {open: {publish: true}}\ndeny: [{path: denied/, seats: [home]}]"
    )
    files = {user: public("![[x.png]]"), file: b"PIXELS", "k.md": "![[x.png]]"}
    workspace = town(files, policy=policy)
    assert ("PIXELS" in workspace.site("public").text) == arrives
    assert "PIXELS" in workspace.site("home" if "home" in file else "k").text


def test_a_hidden_note_leaves_no_backlink_edge_or_tag(town):
    visible = {"Roadmap.md": public("ship")}
    more = town(visible | {"Layoff list.md": "[[Roadmap]] #exit"})
    assert more.site("public") == town(visible).site("public")
    assert "Layoff list" in more.site("k").page("Roadmap.md")
    assert "-/tags/exit/index.html" in more.site("k")


def test_a_hidden_target_looks_like_a_missing_one(town):
    visible = {"a.md": public("![[Merger]] [[deals/Merger#Price|the plan]] [see](deals/Merger.md)")}
    more = town(visible | {"deals/Merger.md": "# Price\nnine million"})
    site = more.site("public")
    assert site == town(visible).site("public")
    assert '<span class="tp-unresolved">the plan</span>' in site.body("a.md")
    assert "deals" not in site.text
    assert "nine million" in more.site("k").body("a.md")


def test_redaction_hides_the_name_of_an_unlabelled_link_everywhere(town):
    files = {"a.md": public("# On [[Merger]]\n## [[Merger]]\n## b\n[[b]] [[Merger|the plan]]")}
    files |= {"b.md": public(), "Merger.md": ""}
    workspace = town(files, policy=THREE_SEATS + "unresolved_links: redact")
    assert "merger" not in workspace.site("public").text.lower()
    assert "the plan" in workspace.site("public").body("a.md")
    assert open_recall(workspace.root, "public").search("merger") == []
    assert ">Merger</a>" in workspace.site("k").body("a.md")


def test_a_hidden_namesake_does_not_move_a_link(town):
    visible = {"y/a.md": public("[[plan]]"), "x/plan.md": public("picnic")}
    more = town(visible | {"y/plan.md": only("k", "resign"), "x/Plan.md": only("k")})
    assert more.site("public") == town(visible).site("public")
    assert ("y/a.md", "y/plan.md", "link") in more.site("k").edges


@pytest.mark.parametrize(
    "text",
    [
        "Open daily\n%%\n```\n4412\n```\n%%",
        "Open daily <!-- alarm 4412 -->",
        "%%\n```\n%%\nOpen daily %% 4412 %%",
        "Open daily\n\n    %% 4412 %%",
        "Open daily\n\n<div>\n<!--\n\n4412\n-->\n</div>",
        "Open daily %% one\n\n# 4412\n\n#t4412 [[4412]] %%",
    ],
)
def test_comments_reach_no_reader(town, text):
    workspace = town({"a.md": public(text)})
    site = workspace.site("k")
    assert "4412" not in site.text
    assert "Open daily" in site.body("a.md")
    assert open_recall(workspace.root, "k").search("4412") == []
    assert workspace.findings() == []


def test_comment_marks_in_code_stay(town):
    body = town({"a.md": "`%% a %%`\n\n```\n%% b\n<!-- c\n```\nend"}).site("k").body("a.md")
    assert all(kept in body for kept in ("%% a %%", "%% b", "&lt;!-- c", "end"))


@pytest.mark.parametrize("opener", ["%%", "<!--"])
def test_an_unclosed_comment_hides_the_rest_and_warns(town, opener):
    workspace = town({"a.md": public(f"seen\n\n{opener} 4412\n\nmore 4412")})
    assert workspace.site("k").body("a.md") == "<p>seen</p>"
    assert [(f.code, f.line, f.level) for f in workspace.findings()] == [
        ("unclosed-comment", 6, "warn")
    ]


@pytest.mark.parametrize(
    "passage",
    [
        "> [!private]\n> # 4412\n> #t4412 [[b]] a[^1]\nlazy 4412",
        ">[!PRIVATE]- 4412\n>\n> 4412",
        "> [!private]\n> a\n%% aside %%\n> 4412",
        "> [!private|home]\n> > [!private]\n> > 4412",
        "- > [!private]\n  > 4412",
    ],
)
def test_a_private_callout_is_cut_from_the_source(town, passage):
    def files(middle):
        return {"a.md": public(f"{middle}\n\nafter\n\n[^1]: note 4412 [[b]]"), "b.md": public()}

    workspace = town(files(passage))
    assert workspace.site("public") == town(files("")).site("public")
    assert "4412" not in workspace.site("home").text
    assert "4412" in workspace.site("k").body("a.md")


def test_a_callout_names_further_readers(town):
    workspace = town({"a.md": shared("> [!private|Work_K]\n> 4412"), "b.md": shared("![[a]]")})
    assert "4412" in workspace.site("work_k").body("b.md")
    assert "4412" not in workspace.site("home").text


def test_only_listed_header_keys_are_shown(town):
    header = 'publish: true\nreal_owner: "[[Hidden Co]]"\nstatus: brewing'
    files = {"a.md": note(header), "Hidden Co.md": ""}
    workspace = town(files, policy=THREE_SEATS + "properties: [Status]")
    assert "hidden" not in workspace.site("public").page("a.md").lower().partition("<article")[2]
    assert workspace.site("k").edges == set()
    assert "brewing" in workspace.site("public").page("a.md")


@pytest.mark.parametrize("output", ["seats", "Seats/x", "projects/a/out", "../Amber/dist"])
def test_no_site_is_written_into_a_seats_or_a_projects_folder(town, output):
    workspace = town({"../Amber/map.md": ""}, policy=THREE_SEATS + "projects: [../Amber]")
    result = workspace.run("build", "-o", workspace.root / output)
    assert result.exit_code == 2 and "no place for every seat's site" in result.stderr
    assert not (workspace.root / output).exists()


def test_nothing_outside_the_workspace_is_read(town):
    workspace = town(
        {"a.md": "![[../out.md]] [x](../../../etc/passwd) ![[in]]", "../out.md": "BEYOND-4412"}
    )
    (workspace.root / "in.md").symlink_to(workspace.root.parent / "out.md")
    (workspace.root / "up").symlink_to(workspace.root.parent)
    assert "BEYOND-4412" not in workspace.site("k").text
    assert list(workspace.view("k").notes) == ["a.md"]
    assert [f.path for f in workspace.findings("symbolic-link")] == ["in.md", "up"]


@pytest.mark.parametrize(
    ("row", "readers"),
    [
        ({}, {"k"}),
        ({"source": "a chat"}, {"k"}),
        ({"source": "open.md"}, {"k", "work_k", "home"}),
        ({"source": "[[mine|my note]]"}, {"home"}),
        ({"source": "[[twin]]"}, {"home"}),
        ({"source": "gone.md"}, set()),
        (
            {"source": "seats/home/mine.md", "visibility": "public"},
            {"k", "work_k", "home", "public"},
        ),
        ({"source": "denied/gone.md", "visibility": "public"}, {"k", "work_k"}),
        ({"access": {"read": ["work_k"]}}, {"k", "work_k"}),
        ({"source": "open.md", "private": True}, {"k"}),
        ({"source": "seats/home/mine.md", "private": True}, set()),
        ({"source": "gone.md", "private": True}, set()),
        ({"source": "seats/home/mine.md", "private": True, "owner": "home"}, {"home"}),
        ({"source": "[[mine]]", "access": {"read": ["work_k"]}}, {"work_k"}),
        ({"source": "open.md", "visibility": "privte"}, set()),
    ],
)
def test_a_fact_follows_its_keys_and_else_its_source(town, row, readers):
    files = {"open.md": public(), "seats/home/mine.md": "", FACTS: jsonl({"text": "4412", **row})}
    files |= {"x/twin.md": public(), "seats/home/twin.md": ""}
    workspace = town(files, policy=THREE_SEATS + "deny: [{path: denied/, seats: [home]}]")
    sites = {seat: workspace.site(seat).text for seat in ("k", "work_k", "home", "public")}
    assert {seat for seat, text in sites.items() if "4412" in text} == readers
    assert "mine" not in sites["public"] + sites["k"]


def test_a_private_fact_that_nobody_owns_is_reported(town):
    row = {"text": "4412", "source": "seats/home/mine.md", "private": True}
    [finding] = town({"seats/home/mine.md": "", FACTS: "\n" + jsonl(row)}).findings()
    assert (finding.code, finding.line) == ("bad-record", 2) and '"owner"' in finding.help


def test_records_show_only_what_resolves_in_the_view(town):
    new = {"id": "new", "text": "Friday", "subject": "Amber", "visibility": "shared"}
    visible = {"a.md": shared(), FACTS: jsonl(new | {"supersedes": "old"})}
    visible[LINKS] = jsonl({"from": "a", "to": "amber", "type": "plans"})
    more = visible | {"b.md": "", FACTS: jsonl({"id": "old", "text": "Monday"}) + visible[FACTS]}
    more[LINKS] = jsonl({"source": "a.md", "target": "b", "relation": "hides"}) + visible[LINKS]
    assert town(more).site("home") == town(visible).site("home")
    assert ("a.md", "subject:Amber", "plans") in town(more).site("home").edges
    assert {("a.md", "b.md", "hides"), ("fact:new", "fact:old", "supersedes")} <= (
        town(more).site("k").edges
    )
