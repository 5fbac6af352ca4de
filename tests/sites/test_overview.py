"""The page of who reads what, as its server answers."""

import json

import pytest
from serving import get, serving, until

from teaparty_site.preview.session import Preview

POLICY = """\
owner: k
seats: {k: {}, mum: {}, kid: {}}
groups: {young: [kid, ben], family: [mum, young]}
retired: [ben]
folders: {home: {access: {read: [family]}}}
"""
FILES = {"home/茶 & tea.md": "oolong", "resign.md": "[[nowhere]]"}


def data(preview, name):
    return json.loads(get(preview.overview, f"/{name}").body)[name]


def verdict(preview, path):
    table = data(preview, "table")
    return next(table["verdicts"][n["verdict"]] for n in table["notes"] if n["path"] == path)


def test_it_gives_readers_reasons_and_findings_and_follows_edits(town):
    workspace = town(FILES, policy=POLICY)
    with serving(workspace) as preview:
        table = data(preview, "table")
        assert {"name": "family", "members": ["kid", "mum"]} in table["groups"]
        assert table["retired"] == ["ben"] and "oolong" not in str(table)
        tea = verdict(preview, "home/茶 & tea.md")
        assert tea["readers"] == ["k", "kid", "mum"]
        assert tea["through"] == {"kid": ["family", "young"], "mum": ["family"]}
        assert [(rule["kind"], rule["line"]) for rule in tea["because"]] == [("folder", 5)]
        assert [found["code"] for found in data(preview, "findings")] == ["broken-link"]
        workspace.write({"resign.md": "---\naccess: {read: [mum]}\n---\nmended"})
        until(lambda: verdict(preview, "resign.md")["readers"] == ["k", "mum"])
        assert data(preview, "findings") == []
        workspace.write({".teaparty/site.yml": "seats: ["})
        until(lambda: data(preview, "table") is None)


def test_a_link_does_not_tell_a_seats_site_the_name_of_a_hidden_note(town):
    with serving(town(FILES, policy=POLICY)) as preview:
        for seat, address in ("k", "resign/"), ("mum", ""):
            opened = get(preview.overview, f"/open?seat={seat}&path=resign.md")
            assert opened.getheader("Location") == preview.servers[seat].url + address
        assert get(preview.overview, "/open?seat=ben").status == 404


@pytest.mark.parametrize(
    "headers",
    [{"Host": "tea.example"}, {"Sec-Fetch-Site": "same-site"}, {"Sec-Fetch-Site": "cross-site"}],
)
def test_it_answers_only_its_own_page(town, headers):
    with serving(town(FILES, policy=POLICY)) as preview:
        assert preview.overview.server_address[0] == "127.0.0.1"
        for path in "/table", "/findings":
            assert b"resign" in get(preview.overview, path).body
            assert get(preview.overview, path, **headers).status == 403
            assert get(preview.servers["k"], path).status == 404


def test_there_is_none_when_seats_are_chosen(town):
    assert Preview(town(FILES, policy=POLICY).root, ["mum"], 0, print).open_overview() is None
