"""Check our vectors against sentence-transformers: `python benchmarks/vectors.py VAULT PYTHON`.

PYTHON is the interpreter of another environment, which has sentence-transformers. The texts are
lines drawn from the vault's notes, and a few awkward ones. Times are of the processor, all
threads together. The exit status is 1 if the vectors differ.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from teaparty_site.recall.meaning.model import load_model

TOLERANCE = 1e-4
QUERY = "What did we decide about the garden last week?"
AWKWARD = [
    "",
    " two  spaces\tand\na line ",
    "上周我们决定了什么？",
    "Ｃafé ☕ 🫖 ①",
    "茶 tea " * 400,
]
REFERENCE = """
import json, sys, time
from sentence_transformers import SentenceTransformer
model, texts = SentenceTransformer(sys.argv[1], device="cpu"), json.load(sys.stdin)
loaded = time.process_time()
vectors = model.encode(texts, normalize_embeddings=True)
print(json.dumps([loaded, time.process_time() - loaded, vectors.tolist()]))
"""


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("python")
    parser.add_argument(
        "--model", default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )
    parser.add_argument("--texts", type=int, default=200)
    options = parser.parse_args()

    model = load_model(options.model)
    loaded = time.process_time()
    notes = (note.read_text("utf-8", "replace") for note in options.vault.rglob("*.md"))
    lines = sorted({line for note in notes for line in note.splitlines() if line.strip()})
    texts = AWKWARD + random.Random(0).sample(lines, min(options.texts, len(lines)))
    ours, seconds = timed(model.embed, texts)
    query = np.median([timed(model.embed, [QUERY])[1] for _ in range(9)])
    print(f"teaparty: start {loaded:.1f} s, {len(texts) / seconds:.0f} texts a second")
    print(f"a query: {query * 1000:.0f} ms")

    command = [options.python, "-c", REFERENCE, options.model]
    answer = subprocess.check_output(command, input=json.dumps(texts), text=True)
    loaded, seconds, theirs = json.loads(answer)
    print(f"sentence-transformers: start {loaded:.1f} s, {len(texts) / seconds:.0f} texts a second")
    differences = np.abs(ours - theirs).max(axis=1)
    print(f"largest difference in any value: {differences.max():.1e}")
    wrong = np.flatnonzero(~(differences <= TOLERANCE))
    for row in wrong:
        print(f"differs by {differences[row]:.1e}: {texts[row][:80]!r}")
    return 1 if len(wrong) else 0


if __name__ == "__main__":
    sys.exit(main())
