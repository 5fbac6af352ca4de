import json

import pytest
from support import SITE_YML, jsonl, note, only, shared

from teaparty_site.build.indexes import index_of
from teaparty_site.workspace.identity import IDENTITY

SEATS = "owner: k\nseats: [k, mum, amy, ben]\n"
FAMILY = SEATS + "groups:\n  family: [Mum, kids]\n  kids: [amy, ben]\n"
FOR_FAMILY = note("access: {read: [FAMILY]}", "Picnic\n\n> [!private|kids]\n> Sweets")


def test_a_group_stands_wherever_a_seat_may_be_named(town):
    files = {
        "header.md": FOR_FAMILY,
        "owned.md": only("kids"),
        "denied.md": note("visibility: shared\ndeny: [kids]"),
        "home/a.md": "",
        "home/gifts.md": "",
        "projects/p/.teaparty/protocol.md": "```yaml\nproject: {id: p, owner_seats: [kids]}\naccess: {read: [mum], write: [family]}\n```\n",
        "vault/facts.jsonl": jsonl({"id": "f", "text": "Oolong", "access": {"read": ["kids"]}}),
    }
    rules = "folders: {home: {access: {read: [family]}}}\ndeny: [{path: gifts.md, seats: [kids]}]"
    workspace = town(files, policy=FAMILY + rules)
    assert workspace.readers("header.md") == {"k", "mum", "amy", "ben"}
    assert workspace.readers("home/a.md") == {"k", "mum", "amy", "ben"}
    assert workspace.readers("owned.md") == {"amy", "ben"}
    assert workspace.readers("denied.md") == workspace.readers("home/gifts.md") == {"k", "mum"}
    assert workspace.views().decisions.of_path("projects/p/").may("write") == {"mum", "amy", "ben"}
    amy, mum = workspace.site("amy").text, workspace.site("mum").text
    assert [word in amy for word in ("Picnic", "Sweets", "Oolong")] == [True, True, True]
    assert [word in mum for word in ("Picnic", "Sweets", "Oolong")] == [True, False, False]
    assert not workspace.findings("unclear-access")


def test_access_show_says_through_which_group(town):
    files = {"a.md": FOR_FAMILY, "b.md": note("visibility: shared\ndeny: [family]")}
    workspace = town(files, policy=FAMILY + "retired: [ben]")
    text = workspace.run("access", "show", "a.md").stdout
    assert "  through family: mum\n  through family > kids: amy\n" in text
    assert "no longer reading: ben" in text
    assert "amy, k\n    through kids: amy" in text
    data = json.loads(workspace.run("access", "show", "b.md", "--json").stdout)
    assert data["through"] == {}
    assert data["denied_through"] == {"mum": ["family"], "amy": ["family", "kids"]}


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ("groups: {a: [b], b: [c], c: [a, k]}", "cycle: a > b > c > a"),
        ("groups: {a: [a]}", "cycle: a > a"),
        ("groups: {a: [mun]}", "did you mean `mum`?"),
        ("groups: {MUM: [k]}", "`MUM` names both a group and a seat"),
        ("groups: {old: [k]}\nretired: [old]", "both a group and a retired seat"),
        ("groups: {public: [k]}", "cannot name a group"),
        ("groups: {a: [public]}", "`public` cannot be in a group"),
        ("groups: [a, b]", "must hold keys and values"),
        ("retired: [public]", "`public` cannot be retired"),
    ],
)
def test_an_unclear_group_stops_the_command(town, settings, problem):
    result = town({"a.md": ""}, policy=SEATS + settings).run("check")
    assert result.exit_code == 2
    assert f"{SITE_YML}:3: " in result.output
    assert problem in result.output


def test_the_owner_cannot_be_retired(town):
    assert "the owner `k` is retired" in town({}, policy=SEATS + "retired: [k]").run("check").output


def test_build_takes_a_group_and_a_command_that_acts_as_one_seat_refuses_it(town, tmp_path):
    workspace, out = town({"a.md": shared("Tea")}, policy=FAMILY + "  none: []\n"), tmp_path / "out"
    assert "holds no seat" in workspace.run("build", "--seat", "none", "-o", out).output
    assert workspace.run("build", "--seat", "kids", "-o", out).exit_code == 0
    assert {page.parent.name for page in out.glob("*/index.html")} == {"amy", "ben"}
    result = workspace.run("recall", "tea", "--seat", "kids")
    assert result.exit_code == 2
    assert "`kids` is a group" in result.output
    assert "amy, ben" in result.output


def test_a_retired_seat_loses_its_site_and_index_and_nobody_gains_or_loses(town, tmp_path):
    files = {
        "seats/ben/diary.md": "Diary",
        "seats/ben/letter.md": shared("Letter"),
        "own.md": only("ben"),
        "both.md": note("access: {read: [ben]}"),
        "unclear.md": note("visibility: secret"),
    }
    workspace, out = town(files, policy="owner: k\nseats: [k, ben]"), tmp_path / "out"
    workspace.run("build", "-o", out)
    made = out / "ben", index_of(workspace.root, "ben").folder
    assert all(folder.exists() for folder in made)
    workspace.write({SITE_YML: "owner: k\nseats: [k]\nretired: [ben]"})
    assert "is retired" in workspace.run("recall", "diary", "--seat", "ben").output
    workspace.run("build", "-o", out)
    assert not any(folder.exists() for folder in made)
    assert set(workspace.view("k").notes) == {"seats/ben/letter.md", "both.md"}
    assert [f.path for f in workspace.findings("unclear-access", "undeclared-seat")] == [
        "unclear.md"
    ]


def test_a_binding_to_a_retired_seat_refuses_that_person_alone(town):
    rows = [f"- {{principal: {seat}, device: pc, seat: {seat}}}" for seat in ("mum", "ben")]
    text = "```yaml\nbindings:\n" + "\n".join(rows) + "\n```\n"
    workspace = town({IDENTITY: text}, policy=SEATS + "retired: [ben]")

    def whoami(name):
        return workspace.run("whoami", env={"TEAPARTY_PRINCIPAL": name, "TEAPARTY_DEVICE": "pc"})

    assert whoami("mum").exit_code == 0
    assert "is retired" in whoami("ben").output


def test_a_folder_that_seats_leaves_out_is_a_seat_with_a_warning(town):
    workspace = town({"seats/zoe/a.md": "", "seats/mum/a.md": ""}, policy=SEATS)
    [finding] = workspace.findings("undeclared-seat")
    assert (finding.path, finding.line, finding.level) == (SITE_YML, 2, "warn")
    assert "seats/zoe/" in finding.message
    assert workspace.readers("seats/zoe/a.md") == {"zoe"}
    workspace.write({SITE_YML: "owner: mum"})
    assert not workspace.findings("undeclared-seat")
