"""Code blocks, diagrams and formulas."""

from functools import lru_cache
from html import unescape
from typing import Any

_MOST_HIGHLIGHTED = 30_000  # characters; some lexers are slow on long input
_SAME_AS = {"dataviewjs": "javascript", "base": "yaml", "jsonl": "json", "shell": "bash"}


def code_block(language: str, escaped: str, coloured: bool = True) -> str:
    """`language` and `escaped` are already safe as HTML."""
    if language == "mermaid":
        return f'<pre class="tp-mermaid"><code>{escaped}</code></pre>'
    if language == "math":
        return formula("display", escaped)
    coloured = coloured and len(escaped) <= _MOST_HIGHLIGHTED
    lexer = _lexer(language) if language and coloured else None
    if lexer:
        from pygments import highlight

        escaped = highlight(unescape(escaped), lexer, _formatter())
    named = f' data-language="{language}"' if language else ""
    return f'<div class="highlight"{named}><pre tabindex="0"><code>{escaped}</code></pre></div>'


def formula(style: str, escaped: str) -> str:
    display = " tp-math--display" if style == "display" else ""
    return f'<span class="tp-math{display}">{escaped.strip()}</span>'


@lru_cache(maxsize=256)
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name

    name = _SAME_AS.get(language, language)
    # Built-in lexers only: looking for plug-ins is slow, and makes output depend on the machine.
    return get_lexer_by_name(name, stripnl=False) if name in _built_in_names() else None


@lru_cache(maxsize=1)
def _built_in_names() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    return frozenset(name for entry in get_all_lexers(plugins=False) for name in entry[1])


@lru_cache(maxsize=1)
def _formatter() -> Any:
    from pygments.formatters.html import HtmlFormatter

    return HtmlFormatter(nowrap=True)
