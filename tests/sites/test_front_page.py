"""A seat's home page can be a plain front page."""

from support import files_in, public, run

NOTES = {"Home.md": public("Come in. [[Tea]]"), "Tea.md": public("Oolong.")}


def home_page(tmp_path, settings):
    policy = {".teaparty/site.yml": f"seats:\n  public: {{{settings}}}\n"}
    for path, text in (NOTES | policy).items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    assert run("build", "-w", str(tmp_path), "--seat", "public").exit_code == 0
    return files_in(tmp_path / "site" / "public")["index.html"].decode()


def test_without_the_dashboard_the_home_note_stands_alone(tmp_path):
    usual = home_page(tmp_path, "home: Home.md")
    alone = home_page(tmp_path, "home: Home.md, dashboard: false")
    assert "Come in." in alone
    for part in "tp-stats", "tp-panels":
        assert part in usual and part not in alone


def test_the_dashboard_stays_where_there_is_no_home_note_to_show(tmp_path):
    assert "tp-panels" in home_page(tmp_path, "home: Gone.md, dashboard: false")


def test_the_badge_can_be_left_out(tmp_path):
    assert "<span>Public</span>" in home_page(tmp_path, "home: Home.md")
    assert "<span>Public</span>" not in home_page(tmp_path, "home: Home.md, badge: false")
