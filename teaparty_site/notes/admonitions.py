"""MkDocs' `!!! note` blocks, rewritten line for line as the callouts that they amount to."""

import re

_OPENING = re.compile(r'( *)(!!!|\?\?\?\+?) +([\w-]+)(?: +[\w-]+)*(?: +"(.*)")? *')
_FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,})")
_FOLDS = {"!!!": "", "???": "-", "???+": "+"}
_DEEPEST = 8


def as_callouts(text: str) -> str:
    if "!!! " not in text and "???" not in text:
        return text
    return "\n".join(_rewritten(text.split("\n"), _DEEPEST))


def _rewritten(lines: list[str], depth: int) -> list[str]:
    done: list[str] = []
    fence = ""
    while len(done) < len(lines):
        line = lines[len(done)]
        if mark := _FENCE.match(line):
            closes = fence and mark[1].startswith(fence) and not line[mark.end() :].strip()
            fence = "" if closes else fence or mark[1]
        opening = None if fence or not depth else _OPENING.fullmatch(line)
        if not opening:
            done.append(line)
            continue
        indent, marks, kind, title = opening.groups()
        body = _body(lines, len(done) + 1, len(indent) + 4)
        done.append(f"{indent}> [!{kind}]{_FOLDS[marks]} {title or ''}")
        done += [f"{indent}> {inner}" for inner in _rewritten(body, depth - 1)]
    return done


def _body(lines: list[str], start: int, width: int) -> list[str]:
    body = []
    for place in range(start, len(lines)):
        line = lines[place].expandtabs(4) if lines[place].startswith("\t") else lines[place]
        if line[:width].strip():
            break
        body.append(line[width:])
    while body and not body[-1].strip():
        body.pop()
    return body
