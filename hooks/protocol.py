"""Mount the packaged protocol texts in the docs site, in both languages."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

import teaparty_site

_STARTER = Path(teaparty_site.__file__).parent / "starter"
_MOUNTS = {"en": "Protocol", "zh": "协议"}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for language, mount in _MOUNTS.items():
        texts = _STARTER / language / "protocol"
        for text in sorted(texts.rglob("*.md")):
            name = text.relative_to(texts).as_posix()
            content = _with_language(text.read_text(encoding="utf-8"), language, name)
            files.append(File.generated(config, f"{mount}/{name}", content=content))
    return files


def _with_language(text: str, language: str, name: str) -> str:
    """Add the header keys that pair a text with its twin. A workspace has only one of the two."""
    keys = f"lang: {language}\n"
    if language != "en":
        keys += f"translation_of: {_MOUNTS['en']}/{name}\n"
    return text.replace("---\n", f"---\n{keys}", 1)
