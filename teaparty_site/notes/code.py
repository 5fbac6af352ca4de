"""Code blocks, diagrams and formulas."""

import re
from functools import lru_cache
from html import escape
from typing import Any

_MOST_HIGHLIGHTED = 30_000  # characters; some lexers are slow on long input
_SAME_AS = {"dataviewjs": "javascript", "base": "yaml", "jsonl": "json", "shell": "bash"}


def language_name(typed: str) -> str:
    """The start of a fence's language that is safe in an attribute: `js` of `js{1,3}`."""
    return re.sub(r"[^\w+#.-].*", "", typed)[:40]


def code_block(language: str, code: str, coloured: bool = True) -> str:
    if language == "mermaid":
        return f'<pre class="tp-mermaid"><code>{escape(code, False)}</code></pre>'
    if language == "math":
        return formula(code, display=True)
    lexer = _lexer(language) if language and coloured and len(code) <= _MOST_HIGHLIGHTED else None
    if lexer:
        from pygments import highlight

        html = highlight(code, lexer, _formatter())
    else:
        html = escape(code, False)
    named = f' data-language="{language}"' if language else ""
    return f'<div class="highlight"{named}><pre tabindex="0"><code>{html}</code></pre></div>'


def formula(text: str, display: bool) -> str:
    classes = "tp-math tp-math--display" if display else "tp-math"
    return f'<span class="{classes}">{escape(text.strip(), False)}</span>'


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
