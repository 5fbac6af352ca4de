"""What keeps a built site from being uploaded, as far as we can tell without Cloudflare."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC
from teaparty_site.deploy.report import Outcome

FREE_FILES, PAID_FILES = 20_000, 100_000
FILE_BYTES = 25 * 2**20
CONTROL_FILES = {"_worker.js", "_headers", "_redirects", "_routes.json"}


def file_sizes(folder: Path) -> dict[str, int]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in found}


def served_files(folder: Path) -> frozenset[str]:
    return frozenset(file_sizes(folder).keys() - CONTROL_FILES)


def wrangler_skips(path: str) -> bool:
    parts = path.split("/")
    return parts[0] in ("functions", ".wrangler") or bool({"node_modules", ".git"} & set(parts))


def site_problems(site: Outcome, sizes: Mapping[str, int], paid_plan: bool) -> Iterator[str]:
    if site.seat != PUBLIC and "_worker.js" not in sizes:
        yield f"{site.seat}: the built site lacks its `_worker.js`\n  help: report this fault"
    yield from count_problems(site, len(sizes.keys() - CONTROL_FILES), paid_plan)
    for path, size in sizes.items():
        if size > FILE_BYTES:
            yield (
                f"{site.seat}: {quoted(path, 200)} is {size / 2**20:.1f} MiB, and Pages takes 25\n"
                "  help: shrink or split its source, or host it elsewhere"
            )
        if wrangler_skips(path):
            yield (
                f"{site.seat}: wrangler would leave {quoted(path, 200)} out\n"
                "  help: rename the note or folder called `functions` or `node_modules`"
            )


def count_problems(site: Outcome, count: int, paid_plan: bool) -> Iterator[str]:
    most = PAID_FILES if paid_plan else FREE_FILES
    if count > most:
        remedy = "publish fewer notes" + ("" if paid_plan else ", or pass --paid-plan if on one")
        yield f"{site.seat}: the upload has {count:,} files; Pages takes {most:,}\n  help: {remedy}"
