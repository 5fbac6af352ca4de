"""The `teaparty` plugin for MkDocs: one seat's site, inside an existing MkDocs site."""

import re
import tempfile
from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path
from urllib.parse import quote

from markdown import Extension, Markdown  # type: ignore[import-untyped]
from markdown.inlinepatterns import InlineProcessor  # type: ignore[import-untyped]
from mkdocs.config import config_options as option
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from teaparty_site.access.seats import seat_named
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.disk import SITE_MARKER, typed_path
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import NotePath, note_path
from teaparty_site.base.streams import Content, Streamed, pieces, write_pieces
from teaparty_site.checks.baseline import BASELINE, Baseline
from teaparty_site.checks.run import run_checks
from teaparty_site.notes.document import Ref
from teaparty_site.notes.wikilinks import WIKILINK, wikilink
from teaparty_site.site.context import Site
from teaparty_site.site.emit import site_files
from teaparty_site.workspace.files import outside_folders
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.locate import find_root, load_config

_log = get_plugin_logger("teaparty")
_WIKILINK = rf"(?<![\\!]){WIKILINK.pattern}"  # not an embed
_INCLUDED = InclusionLevel.INCLUDED
_AFTER_CODE = 185  # Python-Markdown's priority: after backticks, before escapes and links
# Cloudflare reads these at the top of a site only; lower down they would be published as files.
_TOP_ONLY = ("_worker.js", "_headers", "_redirects", "_routes.json", "robots.txt")


class Options(Config):  # type: ignore[no-untyped-call]
    workspace = option.Type(str)  # relative to mkdocs.yml
    seat = option.Type(str)
    path = option.Type(str, default="notes")


class TeaPartyPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    _site: Site
    _prefix: str
    _page: Page

    def on_config(self, config: MkDocsConfig) -> None:
        config.markdown_extensions.append(_Wikilinks(self._link))

    @event_priority(-50)  # after hooks and other plugins have added their pages
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        try:
            return self._with_site(files, config)
        except TeaPartyError as error:
            raise PluginError(str(error)) from error

    def on_page_markdown(
        self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        self._page = page
        return markdown

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: object
    ) -> None:
        server.watch(str(self._root(config)))

    def _root(self, config: MkDocsConfig) -> Path:
        folder = Path(config.config_file_path).parent / typed_path(self.config.workspace)
        if not folder.is_dir():
            raise TeaPartyError(
                f"the workspace {folder} is no folder\n"
                "  help: give `workspace` as the way from mkdocs.yml to your notes"
            )
        return find_root(folder)

    def _with_site(self, files: Files, config: MkDocsConfig) -> Files:
        root, docs = self._root(config), Path(config.docs_dir).resolve()
        if Path(config.site_dir).resolve().is_relative_to(root):
            raise TeaPartyError("site_dir is inside the workspace\n  help: move it out")
        if ".." in note_path(self.config.path).split("/"):
            raise TeaPartyError("`path` leads out of the site\n  help: give one such as `notes`")
        projects = outside_folders(root, load_config(root))
        # Whatever MkDocs found in the workspace is dropped: only the seat's view is published.
        whole = any(map(docs.is_relative_to, (root, *projects)))
        kept = [] if whole else [file for file in files if not _is_in(file, (root, *projects))]
        with tempfile.TemporaryDirectory(prefix="teaparty-") as scratch:
            added = _generated_notes(files, Path(scratch)) if whole else {}
            views = WorkspaceViews(load_workspace(root, added=added))
        for finding in Baseline.read(root / BASELINE).sift(run_checks(views))[0]:
            (_log.warning if finding.level == "error" else _log.info)("%s", finding)
        seat = seat_named(views.workspace.config, self.config.seat)
        self._site = Site(views.seen_by(seat).view)
        self._prefix = "" if whole else f"{note_path(self.config.path) or 'notes'}/"
        if self._prefix and not self._site.view.is_public:
            _log.info("the site of %s has no gate here: publish it only behind a login", seat)
        in_project = any(map(Path(config.site_dir).resolve().is_relative_to, projects))
        if in_project and not self._site.view.is_public:
            raise TeaPartyError(
                f"site_dir is inside a project, whose other readers would get the site of {seat}\n"
                "  help: move it out"
            )
        if whole:
            config.theme.static_templates.clear()
        taken = {file.dest_uri for file in kept}
        for path, make in site_files(self._site).items():
            if path == SITE_MARKER:
                if in_project:  # so that the next build does not read this one as the project's
                    kept.append(_Ready.generated(config, path, content="", inclusion=_INCLUDED))
                continue
            if self._prefix and path in _TOP_ONLY:
                continue
            if self._prefix + path in taken:
                raise TeaPartyError(
                    f"the site has a {self._prefix}{path}\n  help: set another `path`"
                )
            is_streamed = isinstance(make, Streamed)
            file = (_Attached if is_streamed else _Ready).generated(
                config,
                self._prefix + path,
                content=b"" if is_streamed else make(),
                inclusion=_INCLUDED,
            )
            if isinstance(file, _Attached):
                file.source = make
            kept.append(file)
        return Files(kept)

    def _link(self, ref: Ref) -> str:
        words = escape(ref.words)
        found = self._site.links.find(NotePath(""), ref)
        note = self._site.view.notes.get(NotePath(found.path)) if found else None
        if note is None:
            return words
        anchor = self._site.parts.anchor(note, ref.anchor) if ref.anchor else None
        url = get_relative_url(
            quote(self._prefix + self._site.addresses.notes[note.path]), self._page.url
        )
        return f'<a href="{url}{"#" + quote(anchor.id) if anchor else ""}">{words}</a>'


class _Wikilinks(Extension):  # type: ignore[misc]
    """In the host's own pages, a wikilink leads into the seat's notes."""

    def __init__(self, link: Callable[[Ref], str]) -> None:
        super().__init__()
        self._link = link

    def extendMarkdown(self, md: Markdown) -> None:
        def handle(found: re.Match[str], data: str) -> tuple[str, int, int]:
            ref = wikilink(found, embed=False)
            return md.htmlStash.store(self._link(ref) if ref else escape(found[0])), *found.span()

        processor = InlineProcessor(_WIKILINK, md)
        processor.handleMatch = handle
        md.inlinePatterns.register(processor, "teaparty", _AFTER_CODE)


class _Ready(File):
    """A finished file, which MkDocs copies as it is even if its name ends in `.md`."""

    def is_documentation_page(self) -> bool:
        return False


class _Attached(_Ready):
    """An attachment, which is copied a piece at a time."""

    source: Content

    def copy_file(self, dirty: bool = False) -> None:
        place = Path(self.abs_dest_path)
        place.parent.mkdir(parents=True, exist_ok=True)
        try:
            write_pieces(place, pieces(self.source))
        except TeaPartyError as error:
            raise PluginError(str(error)) from error


def _is_in(file: File, folders: Iterable[Path]) -> bool:
    place = file.abs_src_path
    return place is not None and any(map(Path(place).resolve().is_relative_to, folders))


def _generated_notes(files: Files, scratch: Path) -> dict[str, str]:
    """The pages that hooks made, as notes of the workspace."""
    added = {}
    for number, file in enumerate(files.documentation_pages()):
        if file.generated_by:
            place = scratch / f"{number}.md"
            place.write_bytes(file.content_bytes)
            added[file.src_uri] = str(place)
    return added
