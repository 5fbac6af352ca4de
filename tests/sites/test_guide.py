"""The drawn guide to the protocol."""

import posixpath
import re

from support import THREE_SEATS, Town, only

from teaparty_site.access import sample
from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.site.guide.pages import NAMES
from teaparty_site.site.guide.text import text_of

ON = THREE_SEATS + "protocol_pages: true\n"


def guide(site):
    return {path: data.decode() for path, data in site.items() if path.startswith("-/guide/")}


def test_the_guide_and_its_link_are_there_only_when_asked_for(tmp_path):
    off, on = Town(tmp_path / "a", {}).site("public"), Town(tmp_path / "b", {}, ON).site("public")
    assert "-/guide/" not in off.text
    assert len(guide(on)) == 25
    assert 'href="./-/guide/"' in on["index.html"].decode()


def test_the_way_in_speaks_the_language_of_the_site(tmp_path):
    pages = guide(Town(tmp_path, {}, ON + "language: zh\n").site("k"))
    assert "<h1>TeaParty 是什么" in pages["-/guide/index.html"]
    assert "<h1>What is TeaParty" in pages["-/guide/en/why/index.html"]


def test_every_link_leads_somewhere_and_every_mode_is_drawn(tmp_path):
    site = Town(tmp_path, {}, ON).site("public")
    for path, html in guide(site).items():
        for href in re.findall(r'<a [^>]*href="(\.[^"#]*/)"', html):
            assert posixpath.normpath(f"{posixpath.dirname(path)}/{href}index.html") in site
    drawn = re.findall(r'data-mode="(\w+)"', guide(site)["-/guide/zh/dispatch/index.html"])
    assert drawn == list(MODES)


def test_all_prose_is_in_both_languages():
    def prose(words):
        return [words["title"], words["lead"], *words["points"], *words["points"].values()]

    for name in NAMES:
        for en, zh in zip(prose(text_of(name, "en")), prose(text_of(name, "zh")), strict=True):
            assert en != zh and re.search("[一-鿿]", zh), (name, en)


def test_the_sample_is_judged_as_the_same_files_on_disk_would_be(tmp_path):
    town = Town(tmp_path, sample.NOTES | {sample.PROTOCOL: sample.PROJECT}, sample.POLICY)
    verdicts = sample.sample_verdicts()
    assert {v.path: set(v.readers) for v in verdicts} == {p: town.readers(p) for p in sample.NOTES}
    assert {v.because[0][0] for v in verdicts} == set(text_of("access", "en")["rules"])


def test_the_guide_tells_nothing_of_the_workspace(tmp_path):
    policy = "owner: zed\nseats: [zed]\nprotocol_pages: true\n"
    town = Town(tmp_path / "a", {"plan.md": only("zed", "resign")}, policy)
    assert guide(town.site("public")) == guide(Town(tmp_path / "b", {}, ON).site("public"))
    assert "resign" in town.site("zed").text


def test_a_chapter_and_its_text_link_to_each_other_for_those_who_read_the_text(tmp_path):
    path = ".teaparty/protocol/team.md"
    town = Town(tmp_path, {path: only("k", "# Our crew")}, ON)
    site, chapter = town.site("k"), "-/guide/en/team/index.html"
    assert "In the protocol:" in guide(site)[chapter] and "Our crew" in guide(site)[chapter]
    assert "-/guide/en/team/" in site.page(path)
    assert "In the protocol:" not in guide(town.site("public"))[chapter]
    assert "Our crew" not in town.site("public").text
