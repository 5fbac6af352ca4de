"""The packaged protocol is whole in both languages, true to the code, and clean in a workspace."""

import re

import pytest
import yaml
from support import SITE_YML, THREE_SEATS, Town

from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.starter import LANGUAGES, protocol_texts

each_language = pytest.mark.parametrize("language", LANGUAGES)
PARTS = {
    "": "core identity access memory project context-loading lifecycle routing continuity "
    "provider-dispatch handoff lanes team",
    "events/": "session_start session_stop file_written",
    "rules/": "idea-lifecycle classification roundtables memory-updates atomic-facts "
    "advance-project distil-lessons",
    "skills/": "recall reindex review roundtable new-idea update-memory sprint new-party",
    "roles/": "architect pm futurist pragmatist researcher",
    "adapters/": "claude-code codex",
}
WORDS = {
    "en": ("no", "yes", "local verification", "approved ones"),
    "zh": ("不可", "可以", "仅限本地验证", "仅限已批准的"),
}


def outline(text):
    return {
        "blocks": re.findall(r"^(#+ |\d+\. |- |\||```)", text, re.M),
        "links": re.findall(r"\]\((.+?)\)", text),
        "commands": re.findall(r"`(teaparty [a-z_ ]+)", text),
    }


@each_language
def test_the_package_is_complete(language):
    paths = [f"{folder}{name}.md" for folder, names in PARTS.items() for name in names.split()]
    assert list(protocol_texts(language)) == sorted(paths)


def test_both_languages_have_the_same_steps_links_and_commands():
    chinese = protocol_texts("zh")
    for path, text in protocol_texts("en").items():
        assert outline(chinese[path]) == outline(text), path
        assert re.search("[一-鿿]", chinese[path]), path


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="en or zh"):
        protocol_texts("fr")


@each_language
def test_headers_describe_their_text_and_leave_access_to_the_workspace(language):
    for path, text in protocol_texts(language).items():
        header = yaml.safe_load(text.split("---\n")[1])
        assert header.pop("title").strip(), path
        assert header.pop("description").strip(), path
        if named := re.fullmatch(r"(?:rules|skills|roles)/([a-z-]+)\.md", path):
            assert header == {"name": named[1]}
        else:
            assert header == ({"bindings": []} if path == "identity.md" else {}), path


@each_language
def test_the_example_binding_cannot_be_taken_for_a_real_one(language):
    assert re.findall(r"^```(\w+)", protocol_texts(language)["identity.md"], re.M) == ["text"]


@each_language
def test_the_mode_table_says_what_the_code_enforces(language):
    no, yes, verification, approved = WORDS[language]
    commands = {"none": no, "verification": verification, "approved": approved}
    rows = re.findall(r"^\| (`.*) \|$", protocol_texts(language)["provider-dispatch.md"], re.M)
    assert [row.replace("`", "").replace("、", ", ").split(" | ") for row in rows] == [
        [
            name,
            yes,
            yes if mode.edit else no,
            commands[mode.commands],
            yes if mode.deploy else no,
            ", ".join(mode.sections),
        ]
        for name, mode in MODES.items()
    ]


@each_language
@pytest.mark.parametrize("visibility", ["shared", "public"])
def test_a_workspace_made_of_it_has_no_findings(tmp_path, language, visibility):
    files = {f".teaparty/protocol/{p}": text for p, text in protocol_texts(language).items()}
    identity = ".teaparty/protocol/identity.md"
    files[identity] = files[identity].replace("---\n", "---\nvisibility: private\n", 1)
    policy = f"{THREE_SEATS}folders:\n  .teaparty/protocol: {{visibility: {visibility}}}\n"
    town = Town(tmp_path / "town", files | {SITE_YML: policy})
    assert town.findings() == []
    assert set(town.view("k").notes) == set(files)
    assert set(town.view("home").notes) == set(files) - {identity}
