"""Time `copied-passage` and `secret` on a vault with a random tenth of its notes made public.

Usage: python benchmarks/copies.py VAULT [--seed N] [--sample N]
The vault is not changed. `--sample` prints the words of some findings, to judge them by.
"""

import argparse
import random
import resource
import time
from dataclasses import replace
from pathlib import Path

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.names import PUBLIC
from teaparty_site.checks.copies import copy_findings
from teaparty_site.checks.secrets import secret_findings
from teaparty_site.workspace.load import load_workspace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sample", type=int, default=0)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    views = WorkspaceViews(load_workspace(options.vault))
    notes = views.decisions.notes
    chosen = set(chance.sample(sorted(notes), len(notes) // 10))
    for path, verdict in notes.items():
        readers = frozenset(views.seats) if path in chosen else verdict.readers - {PUBLIC}
        notes[path] = replace(verdict, readers=readers)
    print(f"{len(notes)} notes, {len(chosen)} public; peak memory {_peak()} MB")
    for check in (copy_findings, secret_findings):
        start = time.process_time()
        found = list(check(views))
        print(
            f"{check.__name__}: {len(found)} in {len({f.path for f in found})} files; "
            f"{time.process_time() - start:.2f} CPU s with imports; peak memory {_peak()} MB"
        )
        for finding in chance.sample(found, min(options.sample, len(found))):
            words = finding.about if check is copy_findings else ""
            print(f"  {finding.path}:{finding.line}: {finding.message}")
            print(f"    {len(words)} characters: {words[:100]}")


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


if __name__ == "__main__":
    main()
