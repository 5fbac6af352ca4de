"""Callouts: Obsidian's `> [!note]`, MkDocs' `!!! note`, and fences such as `ad-note`."""

import re

from teaparty_site.notes.tree import Child, Node

_MARKER = re.compile(
    r"\[![ \t]*([\w-][\w /-]*?)[ \t]*(?:\|([^\]]*))?\]([+-]?)[ \t]*(?:#{1,6}[ \t]+)?"
)
_OPTION = re.compile(r"(title|collapse|icon|color):[ \t]*(.*)\n")
_FOLDS = {"open": "+", "close": "-", "closed": "-", "true": "-", "": "-"}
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


def callout(like: Node, name: str, fold: str, title: list[Child], body: list[Child]) -> Node:
    """A callout on the lines of `like`. `fold` is "-" for closed, "+" for open, or empty."""
    heading = Node("title", title, like.first, like.first)
    name = "-".join(name.lower().split())
    name = "private" if name == _TITLES["zh"]["private"] else name
    return Node("callout", [heading, *body], like.first, like.last, name, 0, {"fold": fold})


def callout_or_quote(quote: Node) -> Node:
    opening, *body = quote.nodes or [quote]
    underlined = opening.kind == "heading" and opening.last > opening.first  # `---` came next
    words = opening.children[0] if opening.children else None
    if not ((underlined or opening.kind == "paragraph") and isinstance(words, str)):
        return quote
    if not (marker := _MARKER.match(words)):
        return quote
    inlines = [words[marker.end() :], *opening.children[1:]]
    ends = (n for n, c in enumerate(inlines) if isinstance(c, Node) and _ends_line(c))
    end = next(ends, len(inlines))
    if underlined:
        body.insert(0, Node("rule", [], opening.last, opening.last))
    if rest := inlines[end + 1 :]:
        body.insert(0, Node("paragraph", rest, opening.first + 1, opening.last))
    node = callout(quote, marker[1], marker[3], [c for c in inlines[:end] if c], [*body])
    node.attributes = {**node.attributes, "metadata": (marker[2] or "").strip()}
    return node


def _ends_line(node: Node) -> bool:
    return node.kind == "soft_break" or (node.kind == "break" and not node.text)


def fence_options(code: str) -> tuple[str, str, str]:
    """An `ad-` fence's title, its fold, and its body with the lines of options left blank."""
    options, position = {}, 0
    while found := _OPTION.match(code, position):
        options[found[1]], position = found[2].strip(), found.end()
    fold = _FOLDS.get(options.get("collapse", "none").lower(), "")
    return options.get("title", ""), fold, "\n" * code.count("\n", 0, position) + code[position:]


def style_of(name: str) -> str:
    """The look that a type shares with others. A type of the author's own has its own name."""
    return _STYLE_OF.get(name, name)


def default_title(name: str, language: str) -> str:
    return _TITLES.get(language, {}).get(name) or name.replace("-", " ").capitalize()
