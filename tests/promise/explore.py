"""Try every property of the promise on fresh random workspaces, and count them.

python tests/promise/explore.py WORKSPACES [SEED]
"""

import gc
import os
import random
import sys
import traceback
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent))

import properties

ROUND = 4  # a round tries each property on this many times as many cases as the tests do


def counting(name, check, tried):
    def counted(*case):
        with TemporaryDirectory() as cache:
            os.environ["TEAPARTY_CACHE"] = cache
            check(*case)
        tried[name] += 1

    return counted


def explore(wanted, seed):
    """Returns the number of failures. Each is printed with the seed that repeats it."""
    tried, failures = Counter(), 0
    named = {n: p for n, p in vars(properties).items() if isinstance(p, properties.Property)}
    while tried.total() < wanted:
        for name, (check, cases, examples) in named.items():
            try:
                properties.Property(counting(name, check, tried), cases, examples * ROUND).run(
                    chosen_seed=seed
                )
            except Exception:
                failures += 1
                print(f"FAILED {name} with the seed {seed}\n{traceback.format_exc()}")
        print(f"after the seed {seed}: {tried.total():,} workspaces, {dict(tried)}", flush=True)
        seed += 1
    return failures


if __name__ == "__main__":
    gc.collect = lambda *generation: 0  # as in conftest.py
    first_seed = int(sys.argv[2]) if sys.argv[2:] else random.randrange(10**9)
    sys.exit(bool(explore(int(sys.argv[1]), first_seed)))
