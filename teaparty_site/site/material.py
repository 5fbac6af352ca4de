"""Run MkDocs with Material over one page of slots.

Stock MkDocs renders the theme again for every page, navigation and all. One run serves us for
all pages of all seats.
"""

import logging
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

from jinja2 import (
    Environment,
    FileSystemLoader,
    TemplateError,
    TemplateSyntaxError,
)
from mkdocs.commands.build import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_theme_dir

from teaparty_site.base.errors import UsageError
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.frame import frame_slot
from teaparty_site.site.svg import inert_svg
from teaparty_site.site.words import words_in
from teaparty_site.view import Settings

# The page is nested deeply, so that its `../` paths to the root differ from any other text.
_DEPTH = 9
_PAGE = "frame/" * _DEPTH
_WAY_UP = re.compile(rf"(?:\.\./){{{_DEPTH - 1}}}\.\.(?:/(?=(\w))?)?")
# Material's own scripts and search are not used.
_UNUSED = re.compile(r"assets/javascripts/|.*\.map$")
_SOURCE_MAP = re.compile(rb"\s*/\*# sourceMappingURL=[^*]*\*/")


class _Templates(FileSystemLoader):
    """Our `base.html` extends `material/base.html`, so a user's `main.html` can extend ours."""

    def get_source(
        self, environment: Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        if template.startswith("material/"):
            theirs = FileSystemLoader(get_theme_dir("material"))
            return theirs.get_source(environment, template.removeprefix("material/"))
        return super().get_source(environment, template)

    def list_templates(self) -> list[str]:
        """Without Material's 14,000 icons, which MkDocs would sift only to copy none."""
        names: set[str] = set()
        for top in self.searchpath:
            for folder, inner, files in os.walk(top):
                inner[:] = [name for name in inner if not name.startswith(".")]
                names.update(Path(folder, name).relative_to(top).as_posix() for name in files)
        return sorted(names)


class _FramePage(BasePlugin):  # type: ignore[type-arg,no-untyped-call]
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        kept = [file for file in files if not _UNUSED.match(file.src_uri)]
        return Files([*kept, File.generated(config, _PAGE + "index.md", content="")])

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        page.title = frame_slot("title")
        page.meta = {"title": frame_slot("title"), "description": frame_slot("description")}
        return frame_slot("content")


def render_frame(settings: Settings) -> tuple[str, dict[str, bytes]]:
    """The frame's HTML, and the theme's files by their place in a site."""
    with tempfile.TemporaryDirectory(prefix="teaparty-") as scratch:
        docs, out = Path(scratch, "docs"), Path(scratch, "out")
        docs.mkdir()
        for name, data in settings.theme.files.items():
            file = Path(scratch, "custom", name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(inert_svg(data) if name.endswith(".svg") else data)
        try:
            with _quietly():
                build(_config(settings, docs, out))
        except TemplateError as error:
            place = (
                f"{error.name}:{error.lineno}: " if isinstance(error, TemplateSyntaxError) else ""
            )
            raise UsageError(
                f"the theme cannot be rendered: {place}{type(error).__name__}: {error.message}\n"
                "  help: mend `theme:` in .teaparty/site.yml, or the template in its `custom_dir`"
            ) from error
        page = out / _PAGE / "index.html"
        html = page.read_text(encoding="utf-8")
        assets = {
            f"-/{file.relative_to(out).as_posix()}": _SOURCE_MAP.sub(b"", file.read_bytes())
            for file in sorted(out.rglob("*"))
            if file.is_file() and file != page
        }
    html = _WAY_UP.sub(lambda found: f"{ROOT}-/" if found[1] else ROOT, html)
    return re.sub(r"\n\s+", "\n", html).strip() + "\n", assets


@contextmanager
def _quietly() -> Iterator[None]:
    """Silence MkDocs' log, which under the plugin would mix with that of the user's build."""
    logger = logging.getLogger("mkdocs")
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        logger.setLevel(level)


def _config(settings: Settings, docs: Path, out: Path) -> MkDocsConfig:
    config = MkDocsConfig(config_file_path=str(docs.parent / "mkdocs.yml"))
    config.load_dict(
        {
            "site_name": escape(settings.name),  # MkDocs' templates do not escape
            "docs_dir": str(docs),
            "site_dir": str(out),
            "plugins": [],
            "theme": {
                "name": "material",
                "custom_dir": str(Path(__file__).parent / "theme"),
                "language": settings.language,
                "font": False,
                **settings.theme.options,
            },
            "extra_css": ["assets/core/theme.css", *settings.theme.css],
            "extra": {"slot": frame_slot, "t": words_in(settings.language), "root": ROOT},
        }
    )
    errors, _ = config.validate()
    if errors:
        raise UsageError("\n".join(f"the theme's `{key}`: {error}" for key, error in errors))
    if settings.theme.files:
        config.theme.dirs.insert(0, str(docs.parent / "custom"))
    config.theme.static_templates.clear()  # its sitemap is dated by the clock
    environment = config.theme.get_env()
    environment.loader = _Templates(config.theme.dirs)
    config.theme.get_env = lambda: environment  # type: ignore[method-assign]
    config.plugins["frame"] = _FramePage()
    return config
