import os

import pytest
from small_model import NAME
from support import Town

# Tests, and the commands that they start, never ask the model hub.
os.environ["HF_HUB_OFFLINE"] = "1"


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory, monkeypatch):
    """No test sees the caller's seat or writes to the caller's cache."""
    for name in list(os.environ):
        if name.startswith(("TEAPARTY_", "CLOUDFLARE_", "GITHUB_", "CODEX_", "CLAUDE")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TEAPARTY_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(autouse=True)
def no_progress_lines(monkeypatch):
    """Only a slow run prints its progress, so those lines would make a command's output vary."""
    monkeypatch.setattr("teaparty_site.cli.progress._QUIET_SECONDS", float("inf"))


@pytest.fixture
def town(tmp_path_factory):
    """Makes a workspace on disk from `{path: text or bytes}`."""
    return lambda files, **options: Town(tmp_path_factory.mktemp("town") / "w", files, **options)


@pytest.fixture(scope="session")
def small_model():
    """The folder of a real English model. `python tests/small_model.py` downloads it."""
    from teaparty_site.recall.meaning.model_files import model_folder

    return model_folder(NAME)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skip_under_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skip_under_ci((yield))


def _no_skip_under_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped under CI: {report.longrepr}"
    return report
