"""A worker's report: stored so that it stays text, and checked for its mode's sections."""

import re
from itertools import pairwise

from teaparty_site.base.names import word
from teaparty_site.notes.body import read_body
from teaparty_site.protocols.dispatch.modes import MODES

LONGEST = 200_000  # characters kept of one text
_CHINESE = {
    "summary": ("摘要", "概要", "总结"),
    "changed_files": ("改动文件", "变更文件", "修改的文件"),
    "implementation_plan": ("实施计划", "实现计划", "实施方案"),
    "risks": ("风险",),
    "assumptions": ("假设", "前提"),
    "analysis": ("分析",),
    "alternatives": ("备选方案", "替代方案"),
    "verification": ("验证", "验证结果"),
    "deploy_url": ("部署地址", "部署链接"),
}
_NAMES = {name: section for section, names in _CHINESE.items() for name in (section, *names)}
_LABEL = re.compile(r'[\s#*`"{-]*+(?:\d+[.)、]\s*+)?([^:：]{1,60}+)(?:[:：](.*))?')
_CONTROL = re.compile("\x1b\\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


def printed(text: str) -> str:
    """The text with plain line ends, and without colour or control codes."""
    return _CONTROL.sub("", re.sub(r"\r\n?", "\n", text))


def fenced(title: str, text: str) -> str:
    """A section in whose text no comment, link, embed or private marker has any effect."""
    text = printed(text).strip()
    if len(text) > LONGEST:
        text = f"{text[: LONGEST // 2]}\n[the middle is cut]\n{text[-LONGEST // 2 :]}"
    # These two would put the note over a limit, which is checked before fences are known.
    text = re.sub(r"(?m)^(?=[ \t>*+\d.)-]{200})|^(?=[ \t>:-]*+\|[ \t>|:-]{200})", "\\\\", text)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"## {title}\n\n{fence}text\n{text}\n{fence}\n" if text else ""


def report_in(body: str) -> str:
    """The report of a result's body; the whole body, if it was written by hand."""
    blocks = read_body(body).tree.root.nodes
    for heading, fence in pairwise(blocks):
        if heading.kind == "heading" and heading.words() == "Report" and fence.language == "text":
            return fence.text.strip()
    return "" if blocks and blocks[0].words() == "Errors" else body.strip()


def missing_sections(report: str, mode: str) -> list[str]:
    """The mode's sections that are absent or empty. A heading or a `name:` line opens one."""
    filled, section, depth = set(), None, 0
    for line in report.split("\n"):
        label, level = _LABEL.fullmatch(line), len(line) - len(line.lstrip("#"))
        name = re.sub(r"[ -]+", "_", word(label[1]).strip('#*`" ')) if label else ""
        if label and name in _NAMES:
            section, depth, line = _NAMES[name], level, label[2] or ""
        elif 0 < level <= depth:
            section = None
        if line.strip(' \t*`",{}'):
            filled.add(section)
    return [name for name in MODES[mode].sections if name not in filled]
