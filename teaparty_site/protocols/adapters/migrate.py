"""Copy what is neutral out of a provider's files. Nothing that anyone wrote is lost."""

import posixpath
import re
from typing import NamedTuple

from teaparty_site.base.editing import edit_file
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import folder_of, stem_of
from teaparty_site.base.yaml import YamlError, read_yaml
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.adapters.inventory import ProviderFile, provider_files
from teaparty_site.protocols.adapters.providers import marking
from teaparty_site.protocols.adapters.providers.homes import PACKAGE, Home, Homes
from teaparty_site.starter import LANGUAGES, protocol_texts

_MECHANICS = re.compile(
    r"((dis)?allowed)?tools|model|permissionmode|maxturns|skills|mcpservers|hooks|memory|paths"
    r"|background|effort|isolation|color|context|agent|argumenthint|disablemodelinvocation"
    r"|userinvocable|shell"
)


class Copy(NamedTuple):
    path: str
    target: str
    action: str  # copy, replace (an untouched starter text), done (by an earlier run) or kept
    problem: str = ""
    help: str = ""


def migrate(actor: ActingSeat, *, write: bool = False) -> list[Copy]:
    homes = Homes(actor)
    planned: dict[str, str] = {}  # so that a dry run foresees two files with one target
    return [
        _copy(homes, found, planned, write) for found in provider_files(homes) if found.item.target
    ]


def _copy(homes: Homes, found: ProviderFile, planned: dict[str, str], write: bool) -> Copy:
    path, target = found.item.path, found.item.target
    if not homes.may("write", target):
        problem = f"the seat {homes.seat} may not write {target}"
        return Copy(path, target, "kept", problem, "migrate as one of its owners")
    home = Home("", homes.root) if found.is_memory else found.home
    inside = target.removeprefix(home.path(""))
    text = _private(found, homes.seat) if found.is_memory else _neutral(found)

    def unless_changed(now: str | None) -> str:
        if now != before:
            raise TeaPartyError("someone else has just written it")
        return text

    try:
        if (before := planned.get(target) or home.read(inside)) is not None:
            if marking.fingerprint(found.text) in before or marking.say_the_same(before, text):
                return Copy(path, target, "done")
            if not _is_starter_text(target, before):
                problem = f"{target} exists, and says something else"
                return Copy(path, target, "kept", problem, "merge the two by hand, or rename one")
        if write:
            edit_file(home.place / inside, unless_changed)
    except (TeaPartyError, OSError) as error:
        problem = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        return Copy(path, target, "kept", f"{target}: {problem}", "mend that, and migrate again")
    planned[target] = text
    return Copy(path, target, "copy" if before is None else "replace")


def _is_starter_text(target: str, text: str) -> bool:
    """Whether the file is as `init` wrote it, so that the user's own text may replace it."""
    name = target.removeprefix(f"{PACKAGE}/")
    return any(protocol_texts(language).get(name) == text for language in LANGUAGES)


def _origin(found: ProviderFile) -> str:
    return marking.key_line("migrated", marking.fingerprint(found.text))


def _neutral(found: ProviderFile) -> str:
    keys, body = marking.split(found.text)
    header = "".join(
        _valid(key, lines)
        for key, lines in keys.items()
        if not _MECHANICS.fullmatch(re.sub("[-_]", "", key))
    )
    old, new = folder_of(found.item.path), folder_of(found.item.target)
    body = marking.rebased(body, lambda link: posixpath.relpath(posixpath.join(old, link), new))
    return marking.joined(header + _origin(found), body)


def _valid(key: str, lines: str) -> str:
    """Quote a description such as `Use when: …`, which providers accept though it is not YAML."""
    try:
        read_yaml(lines)
    except YamlError:
        if key == "description":
            return marking.key_line(key, " ".join(lines.partition(":")[2].split()))
    return lines


def _private(found: ProviderFile, seat: str) -> str:
    """Agent memory as a private note. Its header is only quoted, since it may say `publish`."""
    keys, body = marking.split(found.text)
    quoted = f"````text\n{''.join(keys.values())}````\n\n" if keys else ""
    header = marking.key_line("title", stem_of(found.item.path)) + "visibility: private\n"
    return marking.joined(header + marking.key_line("owner", seat) + _origin(found), quoted + body)
