import json
import re

import pytest
from support import jsonl, note

# A window title, which click would not strip, and the one-character form of `ESC [`.
CODES = "\x1b]0;x\x07\x9b2J"
PROTOCOL = note("project: {id: amber}\ncontext: {required: [plan.md]}")
FILES = {
    f"x/tea{CODES}.md": f"# tea{CODES}\n\ntea {CODES} [[plan]]",
    f"y/tea{CODES}.md": note(f"aliases: [twin]\ntitle: {json.dumps(CODES)}", "tea [[plan]]"),
    f"z/tea{CODES}.md": note("aliases: [twin]"),
    "projects/amber/.teaparty/protocol.md": PROTOCOL,
    "projects/amber/plan.md": f"tea {CODES}",
    "vault/facts.jsonl": jsonl({"id": "f-1", "text": f"tea {CODES}", "subject": "amber"}),
}


@pytest.mark.parametrize("form", [[], ["--json"]], ids=["text", "json"])
@pytest.mark.parametrize(
    "command",
    [
        "grep tea",
        "grep --files",
        "context amber",
        "recall tea --related",
        "graph backlinks plan",
        "graph neighbours twin",
        "graph communities",
        "graph export",
        "access list",
    ],
)
def test_no_text_or_name_sends_codes_to_the_terminal(town, command, form):
    output = town(FILES).run(*command.split(), "--seat", "k", *form).output
    assert "2J" in output
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", output)


def test_json_keeps_the_codes_as_data(town):
    result = town(FILES).run("grep", "tea", "projects", "--seat", "k", "--json")
    assert json.loads(result.stdout)[0]["text"] == f"tea {CODES}"
