"""Cut a hand-written `CLAUDE.md` or `AGENTS.md` into sections, and tell what each is about."""

import re
from typing import NamedTuple

from teaparty_site.notes.body import read_body
from teaparty_site.protocols.adapters.providers import marking

# The first topic whose words occur in a heading wins.
_TOPICS = {
    "provider": r"claude|codex|\bhooks?$|sub-?agents?|slash commands?|allowed.?tools|斜杠命令",
    "debugging": r"lessons?( learn\w+)?|debug\w*|gotchas?|pitfalls?|known issues|troubleshooting"
    r"|(经验)?教训|经验|踩坑(记录)?|调试|已知问题|排错",
    "decisions": r"(key )?decisions?|\badrs?\b|(关键)?决策(记录)?|决定",
    "deploy": r"deploy\w*( rules)?|releas(e|ing)|部署(规则)?|发布|上线",
    "rules": r"(hard )?\brules?\b|constraints?|conventions?|guidelines?|principles?|\bnever\b"
    r"|\bmust\b|\bdo not\b|don.ts?|non-negotiables?|code style|important"
    r"|硬?规则|铁律|红线|约束|规范|约定|原则|禁止|禁忌|注意事项",
    "progress": r"(current )?(progress|status|focus)|roadmap|\bto-?do|next steps?"
    r"|(当前)?(进度|进展|状态|焦点)|待办|下一步|路线图",
    "folders": r"folder( duties|s)?|director(y|ies)|structure|layout|目录(职责|结构)?|结构",
    "stack": r"(tech )?stack|commands?|architecture|\bbuild|\btest|set-?up|running|development"
    r"|dependencies|技术(栈|选型)|架构|命令|运行(方式)?|构建|测试|开发|依赖",
    "purpose": r"purpose|overview|\babout\b|vision|mission|\bgoals?\b|\bsoul\b|what (this|it) is"
    r"|(产品)?(灵魂|定位)|目标|目的|简介|概述|概览|愿景|背景|是什么",
}
_MEMORY_AND_RULES = ("rules", "progress", "decisions", "debugging")
_ORDER = re.compile(
    r"\b(never|always|must|do not|don't)\b|必须|禁止|不要|不得|不能|绝不|永远", re.I
)
_GENERATED = re.compile(r"^<!-- teaparty:begin\b.*?(^<!-- teaparty:end -->|\Z)", re.M | re.S)
_IMPORT = re.compile(r"\s*([-*] )?@\S+\s*")


class Section(NamedTuple):
    heading: str  # empty for the text under the file's title
    topic: str  # a key of `_TOPICS`, or empty if the heading does not say
    line: int
    numbers: list[int]  # the lines of the file that go when the section moves
    body: str
    depth: int = 0  # how far it is nested in a section of the same topic

    @property
    def gives_orders(self) -> bool:
        return self.topic == "rules" or bool(_ORDER.search(self.body))

    @property
    def heading_only_names_topic(self) -> bool:
        return bool(self.topic and re.fullmatch(_TOPICS[self.topic], self.heading, re.I))


def topic_of(heading: str) -> str:
    return next((topic for topic, words in _TOPICS.items() if re.search(words, heading, re.I)), "")


def headings_of(text: str) -> list[tuple[int, int, int, str]]:
    """Each heading's first line, last line, level and words."""
    body = read_body(text)
    return [
        (body.line_of(node), body.lines_of(node)[-1][0], node.number, node.words().strip())
        for node in body.tree.top_level("heading")
    ]


def sections_of(text: str) -> list[Section]:
    """The hand-written sections. The header, title, imports and generated block are in none."""
    start = text.count("\n") - marking.split(text)[1].count("\n")
    lines = _GENERATED.sub(lambda block: "\0\n" * block[0].count("\n") + "\0", text).split("\n")
    fixed = {n for n, line in enumerate(lines, 1) if n <= start or line.startswith("\0")}
    own = "\n".join("" if n in fixed else line for n, line in enumerate(lines, 1))
    fixed |= {n for n, line in read_body(own).prose_lines() if _IMPORT.fullmatch(line)}
    headings = headings_of(own)
    if [h[2] for h in headings].count(1) == 1 and headings[0][2] == 1:
        first, last, _, title = headings[0]
        if title.lower().endswith(".md") or not re.fullmatch(_TOPICS["rules"], title, re.I):
            fixed |= set(range(first, last + 1))
            headings = headings[1:]
    ends = [*(heading[0] for heading in headings), len(lines) + 1]
    sections: list[Section] = []
    above: list[tuple[int, str]] = []
    for (first, last, level, words), end in zip([(1, 0, 0, ""), *headings], ends, strict=True):
        numbers = [n for n in range(first, end) if n not in fixed]
        body = "\n".join(lines[n - 1] for n in numbers if n > last).strip("\n")
        above = [one for one in above if 0 < one[0] < level]
        topic = _nested_topic(words, above[-1][1] if above else "") if level else _opening(body)
        depth = sum(one[1] == topic for one in above)
        above.append((level, topic))
        if level or body.strip():
            sections.append(Section(words, topic, first, numbers, body, depth))
    return sections


def _opening(body: str) -> str:
    if _ORDER.search(body):
        return "rules"
    return "provider" if re.search("claude|codex", body, re.I) else "purpose"


def _nested_topic(heading: str, parent: str) -> str:
    """A subsection goes with its parent, unless it is clearly about something else."""
    own = topic_of(heading)
    if not parent or own == "provider":
        return own
    stands_out = own in _MEMORY_AND_RULES and parent not in (*_MEMORY_AND_RULES, "provider")
    return own if stands_out else parent
