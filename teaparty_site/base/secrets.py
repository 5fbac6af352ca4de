"""Find tokens and private keys by their patterns."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def _named(name: str, value: str) -> str:
    """A value that has no shape of its own, and is known by the name before it."""
    return rf"""(?i:{name})["'`*\] \t]{{0,8}}[:=：,| \t]["'`* \t]{{0,8}}(?P<value>{value})"""


# Each shape is a kind, its cues (lower-case words, one of which is near its start) and a pattern.
_SHAPES = (
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", r"gh[pousr]_[A-Za-z0-9]{36,}"),
    ("GitHub token", "github_pat_", r"github_pat_\w{50,}"),
    ("GitLab token", "glpat-", r"glpat-[\w-]{20,}"),
    ("Anthropic key", "sk-ant-", r"sk-ant-[\w-]{32,}"),
    ("OpenAI key", "sk-", r"sk-(?:(?:proj|svcacct|admin|None|or-v1)-[\w-]{32,}|[A-Za-z0-9]{32,})"),
    ("AWS access key", "akia asia", r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])"),
    (
        "AWS secret key",
        "secret",
        _named(r"secret[_ -]?access[_ -]?key|aws[_ -]?secret(?:[_ -]?key)?", "[A-Za-z0-9/+]{40,}"),
    ),
    ("Cloudflare token", "cfast_ cfut_ cfat_ cfk_", r"cf(?:ast|ut|at|k)_[\w-]{40,}"),
    (
        "Cloudflare Access secret",
        "secret",
        _named(r"(?:access[_ -]?)?client[_ -]?secret|access[_ -]?secret", "[0-9a-fA-F]{64,}"),
    ),
    (
        "Cloudflare token",
        "cloudflare cf_ cf- x-auth-key",
        _named(r"(?:cloudflare|cf)[_ -](?:api[_ -]?)?(?:token|key)|x-auth-key", r"[\w-]{37,}"),
    ),
    ("Telegram bot token", ":aa", r"(?:bot)?(?P<value>[0-9]{6,12}:AA[\w-]{32,})"),
    ("Slack token", "xox", r"xox[abprs]-[0-9]{8,}-[A-Za-z0-9-]{20,}"),
    ("Google API key", "aiza", r"AIza[\w-]{35}(?![\w-])"),
    ("Stripe key", "k_live_", r"[sr]k_live_[A-Za-z0-9]{24,}"),
    ("npm token", "npm_", r"npm_[A-Za-z0-9]{36,}"),
    ("PyPI token", "pypi-age", r"pypi-AgE[\w-]{50,}"),
    ("Hugging Face token", "hf_", r"hf_[A-Za-z0-9]{34,}"),
)
_CUES = [
    (cue.encode(), kind, re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])){pattern}", re.ASCII))
    for kind, cues, pattern in _SHAPES
    for cue in cues.split()
]
_LEAD = 16  # the most characters of a shape that stand before its cue
_TOKEN_BYTES = (string.ascii_letters + string.digits + "_-/+").encode()
_MASK = bytes(ord("x") if byte in _TOKEN_BYTES else ord(" ") for byte in range(256))
_LONG_RUN = b"x" * 20  # every shape holds so many token characters in a row
_PLACEHOLDER = re.compile(
    r"example|placeholder|redacted|changeme|your[_-]?(?:api|key|token|secret|bot|access)"
    r"|[_-]here$|x{6}|\*{4}|(.)\1{9}|abcdefghij|123456789",
    re.IGNORECASE,
)
_KEY_OPENING = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----")
# A key's lines may be quoted, indented, or joined by the `\n` of a JSON string.
_KEY_BODY = re.compile(
    r"(?:[\s>]|\\[rn]|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,200}+)*+"
    r"(?P<first>[A-Za-z0-9+/]{32,}+)"
    r"(?:(?:[\s>A-Za-z0-9+/=]|\\[rn])*+-----END [A-Z0-9 ]{1,40}-----"
    r"|(?:(?:[\s>]|\\[rn])++[A-Za-z0-9+/=]{16,}+)*+)"
)


def find_secrets(text: str) -> list[Secret]:
    """The secrets in order of position, without overlaps or obvious placeholders."""
    found: list[Secret] = []
    for secret in sorted([*_tokens(text), *_private_keys(text)], key=lambda s: (s.start, -s.end)):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
        elif secret.end > found[-1].end:
            found[-1] = found[-1]._replace(end=secret.end)
    return found


def scrub(text: str) -> str:
    """The text with each secret replaced by the name of its kind."""
    pieces, done = [], 0
    for secret in find_secrets(text):
        pieces += [text[done : secret.start], f"[{secret.kind} removed]"]
        done = secret.end
    return "".join([*pieces, text[done:]])


def _tokens(text: str) -> Iterator[Secret]:
    plain = text.encode("ascii", "replace")  # one byte a character, so offsets hold
    if _LONG_RUN not in plain.translate(_MASK):
        return
    # Patterns are slow, and a picture may be megabytes on one line: try them only beside a cue.
    lowered = plain.lower()
    for cue, kind, pattern in _CUES:
        group, tried = "value" if pattern.groupindex else 0, 0
        while (at := lowered.find(cue, tried)) >= 0:
            starts, tried = range(max(tried, at - _LEAD), at + 1), at + 1
            if found := next(filter(None, (pattern.match(text, i) for i in starts)), None):
                tried = max(tried, found.end())
                if not _is_placeholder(found[group].rpartition(":")[2]):
                    yield Secret(kind, *found.span(group))


def _private_keys(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" in text:
        for opening in _KEY_OPENING.finditer(text):
            body = _KEY_BODY.match(text, opening.end())
            # Not `_is_placeholder`: a real OpenSSH key starts with long runs of `A`.
            if body and len(set(body["first"])) > 8:
                yield Secret("private key", opening.start(), body.end())


def _is_placeholder(value: str) -> bool:
    return len(set(value[-24:])) < 6 or bool(_PLACEHOLDER.search(value))
