"""`order:`, previous and next, and notes in two languages."""

import json
import re

from support import SITE_YML, THREE_SEATS, note, only, public


def ordered(*paths):
    return THREE_SEATS + "order:\n" + "".join(f"  - {path}\n" for path in paths)


def chinese(original, body="", access="visibility: public"):
    return note(f"{access}\nlang: zh\ntranslation_of: {original}", body)


def titles(site, file="-/navigation.json"):
    def flat(entries):
        return [t for title, _, *below in entries for t in (title, *flat(*below or [[]]))]

    return flat(json.loads(site[file]))


def page(site, url):
    return site[f"{url}index.html"].decode()


def onward(site, url):
    return dict(re.findall(r'<a rel="(prev|next)" href="[./]*([^"]*)"', page(site, url)))


BOOK = {path: public() for path in ("Welcome.md", "Start/Install.md", "Start/About.md", "Api/x.md")}
BOOK[SITE_YML] = ordered("welcome", "Start/", "Start/Install.md")
TWINS = BOOK | {
    "zh/欢迎.md": chinese("[[Welcome|hi]]", "> [!tip]\n> [[安装]]"),
    "zh/入门/安装.md": chinese("Start/Install.md"),
    "zh/入门/关于.md": chinese('"[[About]]"'),
}


def test_listed_notes_and_folders_come_first_and_the_protocols_files_last(town):
    site = town(BOOK | {".teaparty/protocol.md": "Rules.", "Zoo.md": ""}).site("k")
    assert titles(site)[:8] == [
        "Welcome",
        "Start",
        "Install",
        "About",
        "Api",
        "x",
        "Zoo",
        ".teaparty",
    ]


def test_previous_and_next_cross_folders_and_pass_over_a_hidden_note(town):
    workspace = town(BOOK | {"Start/Plan.md": only("k")})
    assert onward(workspace.site("k"), "start/about/")["next"] == "start/plan/"
    site = workspace.site("public")
    assert onward(site, "start/about/") == {"prev": "start/install/", "next": "api/x/"}
    assert onward(site, "welcome/") == {"next": "start/install/"}


def test_an_entry_that_matches_nothing_is_a_finding_at_its_line(town):
    policy = ordered("Welcome", "Install.md", "Start")
    [found] = town(BOOK | {SITE_YML: policy}).findings("unused-rule")
    assert policy.splitlines()[found.line - 1] == "  - Install.md"
    assert "Start/Install.md" in found.help


def test_a_translation_has_a_switch_and_controls_in_its_language(town):
    site = town(TWINS).site("public")
    ours, theirs = page(site, "zh/欢迎/"), page(site, "welcome/")
    assert '<html lang="zh"' in ours and '<html lang="en"' in theirs
    assert "搜索" in ours and "提示" in ours and "搜索" not in theirs
    assert '<a lang="zh" hreflang="zh" href="../zh/欢迎/">中文</a>' in theirs
    for html in (ours, theirs):
        assert re.findall(r'<link rel="alternate" hreflang="(\w+)"', html) == ["en", "zh"]
    assert '<html lang="zh"' in page(site, "zh/入门/")


def test_a_reader_stays_in_one_language_in_the_originals_order(town):
    site = town(TWINS).site("public")
    assert titles(site) == ["Welcome", "Start", "Install", "About", "Api", "x"]
    assert titles(site, "-/navigation.zh.json") == ["欢迎", "入门", "安装", "关于", "Api", "x"]
    assert onward(site, "zh/入门/关于/") == {"prev": "zh/入门/安装/"}
    assert "Install" in page(site, "") and "关于" not in page(site, "")
    assert onward(site, "api/x/") == {"prev": "start/about/"}


def test_a_hidden_twin_leaves_no_trace(town):
    workspace = town(BOOK)
    before = workspace.site("public")
    workspace.write({"欢迎.md": chinese("Welcome", access="private: true")})
    assert workspace.site("public") == before
    assert "hreflang" in page(workspace.site("k"), "welcome/")


def test_a_hidden_original_is_not_named(town):
    workspace = town({"Merger.md": only("k"), "a.md": chinese("Merger")})
    assert "Merger" not in workspace.site("public").text
    assert "hreflang" in page(workspace.site("k"), "a/")


def test_a_missing_original_and_a_wrong_language_are_findings(town):
    files = {"a.md": chinese("Gone"), "b.md": note("lang: <b>"), "c.md": note("translation_of: b")}
    found = town(files).findings("broken-property-link", "bad-header")
    assert [(one.path, one.line) for one in found] == [("a.md", 4), ("b.md", 2), ("c.md", 2)]
