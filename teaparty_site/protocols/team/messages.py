"""Whether a message between a team's members keeps to the protocol."""

import re

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import suggest
from teaparty_site.protocols.team.terms import SHA

_STEP = r"P\d+\.\d+"
_FORMS = {
    "DONE": (rf" +(?:{_STEP}|R\d+) +{SHA}(?!\w)", "`DONE P3.2 <sha>` or `DONE R7 <sha>`"),
    "START": (rf" +{_STEP}(?!\w|\.\d)", "`START P4.2`"),
    "REQ": (r" +R\d+[\s:：]+[^\s:：]", "`REQ R7 <words>`"),
    "DECISION": (r"[\s:：]+[^\s:：]", "`DECISION <words>`"),
    "ISSUES": (r" +[1-9]\d*(?!\w)", "`ISSUES <how many>`"),
    **dict.fromkeys(("STOP", "RESUME", "IFACE", "BLOCKED", "ASK"), ("", "")),
}


def message_problems(message: str) -> list[str]:
    text, problems = message.lstrip("\ufeff").replace("\r\n", "\n").strip(), []
    tag = re.split(r"[^A-Za-z0-9_]", text, maxsplit=1)[0]
    if tag not in _FORMS:
        problems.append(f"{quoted(text, 20)} starts with no tag; {suggest(tag, _FORMS)}")
    elif not re.match(_FORMS[tag][0], text[len(tag) :].replace("\u3000", " "), re.ASCII):
        problems.append(f"the form of {tag} is {_FORMS[tag][1]}")
    if (lines := len(text.splitlines())) > 2:
        problems.append(f"it has {lines} lines, and may have 2; put the rest in a file")
    if len(text) > 300:
        problems.append(f"it has {len(text)} characters, and may have 300; put the rest in a file")
    return problems
