"""Fuzz a reader, by hand: `pip install atheris`, then `python tests/fuzz/run.py markup 40`.

The readers are markup, header and records; the number is seconds. Each kind of failure is printed
once, shrunk. Keep it in tests/reading/test_fuzz_finds.py.
"""

import random
import sys
import tempfile
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["teaparty_site"]):
    import oracles

# A byte from 32 up stands for a piece of syntax, which random bytes would seldom spell.
PIECES = {
    "markup": """[[¦]]¦![[a]]¦[[a]]¦[[a|b]]¦%%¦<!--¦-->¦`¦`a`¦```¦~~~¦\n¦\n\n¦> ¦> [!private]¦> [!note]- ¦$¦$a$¦$$¦- ¦# ¦ #t
¦ ^b¦[^¦[^1]¦[^1]: ¦^[¦](¦](a)¦](http://a ¦![¦[a](¦ "¦")¦<a ¦</a>¦<a href="¦<img src="¦" alt="¦" title="¦">¦<b>¦</b>¦<video src="\
¦</video>¦<script>¦</script>¦<svg>¦</svg>¦<code>¦</code>¦<pre>¦</pre>¦<h1>¦</h1>¦ onclick=¦javascript:¦http://a.b/¦&#xfdd0;¦&#64976;\
¦&#¦xfdd0;¦\ufdd0¦%EF%B7%90¦\\#¦|a|b|\n|-|-|\n¦ id="fnref-¦ class="language-¦<span data-math-style="¦</span>¦<iframe src="//¦</iframe>¦，¦a:: ¦<div hidden>¦</div>¦```mermaid\n¦[a]: ¦[a]¦``¦\x01¦    """,
    "header": """---\n¦\n¦: ¦- ¦  ¦&a ¦*a¦<<: ¦? ¦!!¦|\n¦title: ¦tags: ¦aliases: ¦date: ¦visibility: ¦access:¦read: ¦private¦owner: \
¦project:¦owner_seats: ¦context:¦```yaml\n¦```\n¦2026¦may¦"\\ud800"¦"\\U¦%YAML ¦%TAG ¦\u3000¦\x85¦\u2028¦²¦٣¦中¦...\n""",
    "records": """{¦}¦[¦]¦"text":¦"date":¦"tags":¦"source":¦"access":¦"read":¦"visibility":¦"supersedes":¦"id":¦"subject":\
¦"object":¦"predicate":¦"a"¦"\\ud800"¦"[[a]]"¦"a.md"¦null¦true¦NaN¦1e999¦1779062400¦"2026-05-18"¦,¦\n¦中""",
}  # fmt: skip
reader, seconds = sys.argv[1:3]
pieces = PIECES[reader].split("¦")
seen = set()


def failure(parts):
    try:
        getattr(oracles, reader)("".join(parts))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} in {place.name}: {place.line}"
    return None


def try_one(data):
    parts = [
        "a1 \n\t\r\0\\:;,.!?#&*-_=|/\"'<>()[]{}"[byte] if byte < 32 else pieces[byte % len(pieces)]
        for byte in data
    ]
    if kind := failure(parts):
        for index in [*reversed(range(len(parts)))] * 2:
            if failure(shorter := parts[:index] + parts[index + 1 :]) == kind:
                parts = shorter
        shape = kind, "".join(sorted(part for part in parts if len(part) > 1))
        if shape not in seen:
            seen.add(shape)
            print("FOUND", ascii("".join(parts)), kind, flush=True)


corpus = tempfile.mkdtemp(prefix="teaparty-fuzz-")
for number in range(2000):
    Path(corpus, str(number)).write_bytes(random.randbytes(random.randint(3, 30)))
atheris.Setup([sys.argv[0], corpus, f"-max_total_time={seconds}", "-max_len=60"], try_one)
atheris.Fuzz()
