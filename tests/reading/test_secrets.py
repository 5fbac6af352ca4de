import random
import string

import pytest
from support import jsonl, note, only, public, shared

from teaparty_site.base.secrets import find_secrets, scrub
from teaparty_site.checks.secrets import secret_findings


def noise(count, alphabet=string.ascii_letters + string.digits):
    """Tokens are made at run time, so that no scanner takes this file for a leak."""
    return "".join(random.Random(count).choices(alphabet, k=count))


TOKEN = "ghp_" + noise(36)
EDGE = "-----{} RSA PRIVATE " + "KEY-----"
SHAPES = {
    "github": ("", TOKEN),
    "github-fine": ("", f"github_pat_{noise(22)}_{noise(59)}"),
    "openai": ("", "sk-proj-" + noise(120)),
    "anthropic": ("", "sk-ant-api03-" + noise(95)),
    "aws": ("", "AKIA" + noise(16, string.ascii_uppercase)),
    "aws-secret": ("AWS_SECRET_ACCESS_KEY=", noise(40)),
    "cloudflare": ("CLOUDFLARE_API_TOKEN: ", noise(40)),
    "access": ("", "cfast_" + noise(48)),
    "access-hex": ("CF-Access-Client-Secret: ", noise(64, "0123456789abcdef")),
    "telegram": ("/bot", f"{noise(10, string.digits)}:AA{noise(33)}"),
    "key": ("", "\n> ".join([EDGE.format("BEGIN"), noise(64), noise(9), EDGE.format("END")])),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_found_and_scrubbed_whole(shape):
    name, value = SHAPES[shape]
    text = f"密钥是{name}{value}。"
    [secret] = find_secrets(text)
    assert scrub(text) == f"密钥是{name}[{secret.kind} removed]。"


def test_placeholders_and_checksums_are_left_alone():
    lines = ["ghp_" + "x" * 36, "AKIA" + "IOSFODNN7EXAMPLE", noise(64, "0123456789abcdef")]
    text = "\n".join([*lines, EDGE.format("BEGIN"), "...", EDGE.format("END")])
    assert scrub(text) == text


def test_a_secret_is_a_finding_only_where_it_is_widely_read(town):
    files = {
        "own.md": only("k", TOKEN),
        "callout.md": public(f"> [!private]\n> {TOKEN}\n\n> [!private|home]\n> {TOKEN}"),
        "comment.md": public(f"%% {TOKEN} %%"),
        "header.md": note(f"publish: true\nunshown: ghp_{noise(37)}\ndescription: {TOKEN}"),
        "shared.md": shared(f"![[used.svg]]\n{TOKEN}"),
        "used.svg": f"<svg>\n<text>{TOKEN}</text></svg>",
        "unused.svg": f"<svg>{TOKEN}</svg>",
        "vault/facts.jsonl": jsonl({"text": TOKEN}, {"text": TOKEN, "visibility": "shared"}),
    }
    findings = sorted(secret_findings(town(files).views()))
    assert [(f.path, f.line) for f in findings] == [
        ("callout.md", 8),
        ("header.md", 4),
        ("shared.md", 5),
        ("used.svg", 2),
        ("vault/facts.jsonl", 2),
    ]
    assert all(f.about == TOKEN and TOKEN[4:10] not in str(f) for f in findings)
