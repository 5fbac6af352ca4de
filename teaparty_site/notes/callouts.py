"""Obsidian's `> [!note]` quotations, as callouts."""

import re

_QUOTE = re.compile(
    r"<blockquote>\n<p>\[![ \t]*(?P<kind>[\w-]+)[ \t]*(?:\|[^\]\n<]*)?\](?P<fold>[+-]?)[ \t]*"
    r"(?P<title>[^\n]*?)(?P<end>(?:<br ?/?>)?\n|</p>\n)|<blockquote\b[^>]*>|</blockquote>"
)
_TAG = re.compile(r"<(/?)(?!br\b|img\b|wbr\b)\w+")
_STYLES = {
    style: style.split()[0]
    for names in (
        "note|info|todo|abstract summary tldr|tip hint important|success check done",
        "question help faq|warning caution attention|failure fail missing|danger error",
        "bug|example|quote cite|private",
    )
    for style in names.split("|")
}
_STYLE_OF = {name: style for names, style in _STYLES.items() for name in names.split()}
_TITLES = {
    "zh": {
        "note": "备注",
        "info": "信息",
        "todo": "待办",
        "abstract": "摘要",
        "summary": "摘要",
        "tldr": "摘要",
        "tip": "提示",
        "hint": "提示",
        "important": "重要",
        "success": "成功",
        "check": "已核对",
        "done": "已完成",
        "question": "问题",
        "help": "帮助",
        "faq": "常见问题",
        "warning": "警告",
        "caution": "注意",
        "attention": "注意",
        "failure": "失败",
        "fail": "失败",
        "missing": "缺失",
        "danger": "危险",
        "error": "错误",
        "bug": "缺陷",
        "example": "示例",
        "quote": "引用",
        "cite": "引用",
        "private": "私密",
    }
}


def draw_callouts(html: str, language: str) -> str:
    closers: list[str] = []

    def draw(found: re.Match[str]) -> str:
        if found[0] == "</blockquote>":
            return closers.pop() if closers else found[0]
        if not found["kind"]:
            closers.append("</blockquote>")
            return found[0]
        kind = found["kind"].lower()
        title, body = found["title"].strip(), "" if found["end"] == "</p>\n" else "<p>"
        if sum(-1 if closing else 1 for closing in _TAG.findall(title)):  # runs over the line
            title, body = "", f"<p>{title}{found['end']}"
        title = title or _TITLES.get(language, {}).get(kind, kind.capitalize())
        box = f'class="tp-callout" data-callout="{_STYLE_OF.get(kind, "note")}"'
        if found["fold"]:
            closers.append("</details>")
            opened = " open" if found["fold"] == "+" else ""
            head = f'<summary class="tp-callout__title">{title}</summary>'
            return f"<details {box}{opened}>{head}\n{body}"
        closers.append("</div>")
        return f'<div {box}><p class="tp-callout__title">{title}</p>\n{body}'

    return _QUOTE.sub(draw, html)
