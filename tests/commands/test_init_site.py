"""`init --site-only`, and a vault with no `site.yml`."""

import json

import pytest
from support import SITE_YML, files_in, note, public, run

MARKED = note("publish: true", "hello")
QUARTZ_4 = """const config: QuartzConfig = {
  configuration: {
    pageTitle: "Ada's // garden", locale: "zh-CN", baseUrl: "ada.example/notes",
    ignorePatterns: [
      "private", // "open",
      '**/*.{secret,old}.md',
    ],
  },
  plugins: { filters: [Plugin.RemoveDrafts() /* , Plugin.ExplicitPublish() */], },
}"""
QUARTZ_5 = """configuration:
  pageTitle: "Ada's // garden"
  locale: zh-CN
  baseUrl: ada.example/notes
  ignorePatterns: [private, "**/*.{secret,old}.md"]
plugins:
  - {source: "github:quartz-community/explicit-publish", enabled: false}
  - {source: "github:quartz-community/encrypted-pages", enabled: true}
"""
CONTENT = {
    "content/index.md": MARKED,
    "content/open/a.md": "a",
    "content/private/b.md": MARKED,
    "content/c.secret.md": "c",
    "content/d.md": note("draft: true"),
    "content/diary/e.md": "e",
    ".gitignore": "node_modules\ncontent/diary/\n",
    "docs/manual.md": "not of the vault",
}


def init(vault, *options):
    result = vault.run("init", "--site-only", "--json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def published(vault):
    return sorted(vault.view("public").notes)


def test_publish_is_taken_over_and_nothing_is_public_until_asked(town):
    options = {"siteName": "Tea: 1", "indexFile": "Start", "logo": "l.svg"}
    options["navigationOrdering"] = ["z", "gone.md", "Start.md"]
    files = {"Start.md": MARKED, "z/a.md": "a", "own/b.md": "b", "l.svg": "<svg/>"}
    files["site-options.json"] = "\ufeff" + json.dumps(options)
    files[".obsidian/publish.json"] = '{"excluded": ["own"]}'
    vault = town(files | {".teaparty/inbox/c.md": "c"}, policy=None)
    before = files_in(vault.root)
    done = init(vault)
    assert files_in(vault.root).keys() - before.keys() == {SITE_YML}
    assert (done["already_public"], done["would_be_public"]) == (["Start.md"], ["z/a.md"])
    assert published(vault) == ["Start.md"]
    assert "Would become public: 1 of 4 notes.\n  z/a.md" in vault.run("init", "--site-only").output
    assert init(vault, "--publish")["published"]
    assert published(vault) == ["Start.md", "z/a.md"]
    settings = vault.view("public").settings
    assert (settings.name, settings.home) == ("Tea: 1", "Start.md")
    assert "logo" in settings.theme.options
    text = (vault.root / SITE_YML).read_text()
    assert "old_addresses: publish" in text
    assert text.endswith("order:\n  - z\n  - Start.md\n")
    assert not init(vault, "--publish")["changed"]
    assert not vault.findings()


@pytest.mark.parametrize(("ending", "config"), [("ts", QUARTZ_4), ("yaml", QUARTZ_5)])
def test_what_quartz_left_out_stays_out(town, ending, config):
    vault = town(CONTENT | {f"quartz.config.{ending}": config}, policy=None)
    init(vault, "--publish")
    vault.root /= "content"
    assert published(vault) == ["index.md", "open/a.md"]
    settings = vault.view("public").settings
    assert (settings.name, settings.language) == ("Ada's // garden", "zh")
    assert settings.url == "https://ada.example/notes/"


@pytest.mark.parametrize(
    ("ending", "config"),
    [
        ("ts", QUARTZ_4.replace("/* ,", ",").replace("() */", "()")),
        ("ts", QUARTZ_4.replace('"private",', "...hidden,")),
        ("ts", QUARTZ_4.replace('"private",', '"!(open)/**",')),
        ("ts", QUARTZ_4.replace("RemoveDrafts", "OnlyTagged")),
        ("yaml", QUARTZ_5.replace("false", "true")),
        ("yaml", QUARTZ_5 + "  - source: ./my-filter\n"),
    ],
)
def test_explicit_publishing_or_a_rule_we_cannot_follow_opens_no_folder(town, ending, config):
    files = {"content/index.md": MARKED, "content/a.md": "a", f"quartz.config.{ending}": config}
    vault = town(files, policy=None)
    vault.root /= "content"
    assert init(vault, "--publish")["found"] == "Quartz"
    assert published(vault) == ["index.md"]


def test_a_note_that_had_a_password_is_never_public(town):
    files = {"content/a.md": "a", "content/b [1].md": note("password: x")}
    vault = town(files | {"quartz.config.yaml": QUARTZ_5}, policy=None)
    vault.root /= "content"
    init(vault, "--publish")
    assert published(vault) == ["a.md"]
    assert vault.readers("b [1].md") == {"owner"}


def test_digital_garden_gives_its_key_and_home_but_never_its_token(town):
    files = {"x/门.md": note("dg-publish: true\ndg-home: true", "欢迎来到花园"), "b.md": "b"}
    files[".obsidian/plugins/digitalgarden/data.json"] = '{"siteName": "园", "githubToken": "t0k"}'
    vault = town(files, policy=None)
    init(vault)
    assert published(vault) == []
    init(vault, "--publish")
    assert published(vault) == ["x/门.md"]
    settings = vault.view("public").settings
    assert (settings.name, settings.home, settings.language) == ("园", "x/门.md", "zh")
    assert "t0k" not in (vault.root / SITE_YML).read_text(encoding="utf-8")


def test_broken_old_settings_stop_it_before_it_writes(town):
    vault = town({"a.md": "a", ".obsidian/publish.json": '{\n"excluded": ['}, policy=None)
    result = vault.run("init", "--site-only", "--publish")
    assert result.exit_code and "publish.json:2" in result.output
    assert not (vault.root / SITE_YML).exists()


def test_a_policy_of_ones_own_is_kept(town):
    vault = town({"a.md": "a"})
    before = files_in(vault.root)
    assert not init(vault, "--publish")["published"]
    assert files_in(vault.root) == before


def test_plain_init_on_a_garden_points_to_site_only(town, tmp_path):
    assert "--site-only" in town({"a.md": "a"}, policy=None).run("init").output
    assert "--site-only" not in run("init", tmp_path / "new").output


def test_a_public_root_that_covers_the_inbox_is_a_warning(town):
    files, rule = {".teaparty/inbox/a.md": "a"}, "folders:\n  .: {visibility: public}\n"
    assert [f.line for f in town(files, policy=rule).findings("public-inbox")] == [2]
    for meant in ("private", "public"):
        policy = f"{rule}  .teaparty/inbox: {{visibility: {meant}}}\n"
        assert not town(files, policy=policy).findings("public-inbox")


def test_with_no_settings_home_name_and_language_come_from_the_view(town):
    shown = {"a.md": public("Plain words in English")}
    hidden = {"Home.md": "# 私人花园\n\n这里是首页", "茶.md": "今天喝茶", "水.md": "今天喝水"}
    vault = town(shown | hidden, policy=None)
    assert vault.site("public") == town(shown, policy=None).site("public")
    settings = vault.view("owner").settings
    assert (settings.home, settings.name, settings.language) == ("Home.md", "私人花园", "zh")
    site = vault.site("owner")
    assert "这里是首页" in site["index.html"].decode()
    pages = site["index.html"].decode() + site.page("茶.md")
    assert " seat " not in pages and ">Seat<" not in pages


def test_only_a_workspace_with_seats_lists_unlinked_notes_in_front(town):
    files = {f"{n}.md": "alone" for n in range(9)}
    assert b"orphans/" in town(files).site("k")["index.html"]
    assert b"orphans/" not in town(files, policy=None).site("owner")["index.html"]
