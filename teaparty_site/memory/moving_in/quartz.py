"""The settings of Quartz: version 4's TypeScript, which is never run, and version 5's YAML."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pygments.lexers.javascript import TypeScriptLexer
from pygments.token import Comment, is_token_subtype

from teaparty_site.base.data import Table, Value, as_flag, as_plain, as_text
from teaparty_site.base.patterns import matcher
from teaparty_site.base.yaml import YamlError, read_yaml
from teaparty_site.memory.moving_in.old_site import OldSite, read_text, unreadable

_CONFIGS = ("quartz.config.yaml", "quartz.config.yml", "quartz.config.ts")
_STRING = r"""(?:"[^"\\\n]*"|'[^'\\\n]*'|`[^`\\$]*`)"""
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
# Extended globs, ranges and exceptions, which a gitignore pattern cannot say.
_NOT_GITIGNORE = re.compile(r"^!|[!@+*?]\(|\(.*\||[{}]")


class _Settings(NamedTuple):
    texts: dict[str, str]  # pageTitle, locale and baseUrl
    ignored: list[str] | None  # None: the list is computed, so we cannot know it
    is_explicit: bool
    has_own_filter: bool
    password_key: str = ""


def notes_folder(folder: Path) -> Path:
    """Quartz keeps the vault in `content/`, beside its own code and manual."""
    return folder / "content" if _config_in(folder) and (folder / "content").is_dir() else folder


def _config_in(folder: Path) -> Path | None:
    return next((folder / name for name in _CONFIGS if (folder / name).is_file()), None)


def from_quartz(root: Path) -> OldSite | None:
    file = _config_in(root) or (_config_in(root.parent) if root.name == "content" else None)
    if not file:
        return None
    found = _from_typescript(read_text(file)) if file.suffix == ".ts" else _from_yaml(file)
    patterns = [pattern for typed in found.ignored or () for pattern in _without_braces(typed)]
    foreign = [pattern for pattern in patterns if not _is_gitignore(pattern)]
    url = found.texts["baseUrl"]
    site = OldSite(
        tool="Quartz",
        addresses="quartz",
        name=found.texts["pageTitle"],
        language=found.texts["locale"],
        url="" if url == "quartz.jzhao.xyz" else url,  # the value that Quartz comes with
        home="index.md" if (root / "index.md").is_file() else "",
        exclude=[*(p for p in patterns if p not in foreign), *_ignored_by_git(root, file.parent)],
        password_key=found.password_key,
    )
    doubts = [f"the ignore pattern `{pattern}` has no gitignore form" for pattern in foreign]
    if found.ignored is None:
        doubts.append("`ignorePatterns` is not a plain list of texts")
    if found.has_own_filter:
        doubts.append("its filters are not just Quartz's own")
    site.notices += [
        f"{file.name}: {doubt}, so no folder is offered for publishing; put what Quartz left out "
        "under `exclude`, then make folders public under `folders`"
        for doubt in doubts
    ]
    if not (found.is_explicit or doubts):
        site.folders = {".": True}
    return site


def _from_typescript(source: str) -> _Settings:
    tokens = TypeScriptLexer().get_tokens(source)
    code = "".join(" " if is_token_subtype(kind, Comment) else text for kind, text in tokens)

    def after(key: str, value: str) -> str | None:
        """What follows the key, if it is a literal and the key is given once."""
        found = re.search(rf"""\b{key}["']?\s*:\s*({value})\s*[,}}]""", code)
        return found[1] if found and len(re.findall(rf"\b{key}\b", code)) == 1 else None

    ignored = after("ignorePatterns", rf"\[(?:[\s,]|{_STRING})*\]")
    filters = after("filters", r"\[[^\[\]]*\]")
    others = re.sub(r"(?:\w+\.)?\b(?:RemoveDrafts|ExplicitPublish)\(\s*\)", "", filters or "?")
    return _Settings(
        texts={
            key: (after(key, _STRING) or "")[1:-1] for key in ("pageTitle", "locale", "baseUrl")
        },
        ignored=[text[1:-1] for text in re.findall(_STRING, ignored)] if ignored else None,
        is_explicit="ExplicitPublish" in code,
        has_own_filter=bool(re.search(r"[^\s,\[\]]", others)),
        password_key="password" if re.search("(?i)encrypt|staticrypt", code) else "",
    )


def _table(value: Value) -> Table:
    return value if isinstance(value, Table) else Table()


def _from_yaml(file: Path) -> _Settings:
    try:
        top = _table(read_yaml(read_text(file)))
    except YamlError as error:
        raise unreadable(file, error.line, error.problem) from error
    general, listed = _table(top.get("configuration")), top.get("plugins")
    plugins = {
        str(as_plain(_table(item).get("source") or item)): _table(item)
        for item in (listed if isinstance(listed, list) else [])
        if as_flag(_table(item).get("enabled")) is not False
    }
    encrypting = [plugin for source, plugin in plugins.items() if "encrypt" in source]
    keys = [_table(p.get("options")).text("passwordfield") or "password" for p in encrypting]
    ignored = general.get("ignorepatterns") or []
    return _Settings(
        texts={key: general.text(key.lower()) for key in ("pageTitle", "locale", "baseUrl")},
        ignored=[*map(as_text, ignored)] if isinstance(ignored, list) else None,
        is_explicit=any("explicit-publish" in source for source in plugins),
        # Any plugin may be a filter, and only those of Quartz's makers are known.
        has_own_filter=not plugins or any("quartz-community/" not in source for source in plugins),
        password_key=keys[0] if keys else "",
    )


def _without_braces(pattern: str) -> list[str]:
    if not (found := _BRACES.search(pattern)):
        return [pattern]
    before, rest = pattern[: found.start()], pattern[found.end() :]
    return [p for choice in found[1].split(",") for p in _without_braces(before + choice + rest)]


def _is_gitignore(pattern: str) -> bool:
    try:
        matcher([pattern])
    except (ValueError, re.error):
        return False
    return not _NOT_GITIGNORE.search(pattern)


def _ignored_by_git(root: Path, repository: Path) -> Iterator[str]:
    """Quartz leaves out what git ignores. These are the patterns that match a file of the vault."""
    paths = [file.relative_to(root).as_posix() for file in root.rglob("*")]
    for file in sorted({repository / ".gitignore", *root.rglob(".gitignore")}):
        for line in map(str.strip, read_text(file).splitlines() if file.is_file() else ()):
            if not line or line[0] in "#!" or not _is_gitignore(line):
                continue
            is_anchored = "/" in line.rstrip("/") and not line.startswith("**/")
            pattern = line
            if not file.is_relative_to(root):
                pattern = re.sub(r"^/?(?:content|\*)(?=/.)", "", line)
                if is_anchored and pattern == line:
                    continue
            elif file.parent != root:
                folder = file.parent.relative_to(root).as_posix()
                pattern = f"/{folder}/{'' if is_anchored else '**/'}{line.lstrip('/')}"
            if any(map(matcher([pattern]), paths)):
                yield pattern
