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
            path = f"{mount}/{text.relative_to(texts).as_posix()}"
            files.append(File.generated(config, path, content=text.read_bytes()))
    return files
