import json
import platform

import pytest
from support import EXAMPLE, note, run

from teaparty_site.memory.acting_seat import ActingSeat

IDENTITY = ".teaparty/protocol/identity.md"
BINDINGS = """bindings:  # 每台设备对应一个席位
  - {principal: "openai:k", device: phone, seat: k}
  - {principal: "openai:k", device: 笔记本, seat: Work_K}"""
FENCED = f"# Identity\n\n```yaml\n{BINDINGS}\n```\n"
ONE_SEAT = "seats: [k]\n"


def on(device, principal="openai:k"):
    return {"TEAPARTY_PRINCIPAL": principal, "TEAPARTY_DEVICE": device}


def who(place, *args, env=None):
    return json.loads(place.run("whoami", "--json", *args, env=env).stdout)


@pytest.mark.parametrize("text", [note(BINDINGS), FENCED])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_the_device_picks_the_seat(town, text, encoding):
    place = town({IDENTITY: text.replace("\n", "\r\n").encode(encoding)})
    assert who(place, env=on(" PHONE "))["seat"] == "k"
    assert who(place, env=on("笔记本"))["seat"] == "work_k"


def test_option_beats_environment_beats_binding(town):
    place, env = town({IDENTITY: FENCED}), on("phone") | {"TEAPARTY_SEAT": "home"}
    assert who(place, "--seat", "work_k", env=env)["seat"] == "work_k"
    assert who(place, env=env)["seat"] == "home"
    assert f"{IDENTITY}:5 " in who(place, env=on("phone"))["because"]


def test_commands_act_as_the_seat_bound_to_the_host_name(town, monkeypatch):
    monkeypatch.setattr(platform, "node", lambda: "笔记本")
    monkeypatch.setenv("TEAPARTY_PRINCIPAL", "openai:k")
    assert ActingSeat(town({IDENTITY: FENCED}).root, None).seat == "work_k"


def test_no_match_or_two_lists_the_choices(town):
    twice = f"{BINDINGS}\n  - {{principal: 'openai:k', device: phone, seat: home}}"
    place = town({IDENTITY: note(twice)})
    for device, problem in (("phone", "several seats"), ("tv", "no binding matches")):
        result = place.run("whoami", env=on(device))
        assert result.exit_code == 2
        assert problem in result.stderr and "`phone` is home" in result.stderr


def test_a_stranger_gets_the_only_seat_only_where_nothing_is_bound(town):
    bound = town({IDENTITY: FENCED.replace("Work_K", "k")}, policy=ONE_SEAT)
    assert bound.run("whoami", env=on("phone", "stranger")).exit_code == 2
    assert who(bound)["by"] == "only-seat"
    samples = FENCED.replace("yaml", "text") + f"\n<!--\n{FENCED}-->\n"
    for files in ({}, {IDENTITY: note("bindings: []", samples)}):
        assert who(town(files, policy=ONE_SEAT), env=on("phone", "stranger"))["seat"] == "k"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (FENCED.replace("Work_K", "wrok_k"), 6),
        (FENCED.replace("device: 笔记本, ", ""), 6),
        (FENCED.replace("Work_K}", "Work_K}}"), 6),
        (note(BINDINGS + "}"), 4),
        (note("bindings: k"), 2),
    ],
)
def test_a_faulty_identity_file_is_an_error_with_its_line(town, text, line):
    result = town({IDENTITY: text}).run("whoami", env=on("phone"))
    assert result.exit_code == 2
    assert f"{IDENTITY}:{line}: " in result.stderr


def test_the_example_binds_its_tablet():
    result = run("whoami", "-w", EXAMPLE, env=on("kitchen_tablet", "openai:k_account"))
    assert result.stdout.startswith("home_shared\n")
