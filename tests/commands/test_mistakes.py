import json
import os
import subprocess
import sys

import pytest
from support import public, run


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("biuld", "Did you mean 'build'?"), ("-w . build", "after the command's name")],
)
def test_a_wrong_call_is_told_the_right_one(typed, advice):
    result = run(*typed.split())
    assert result.exit_code == 2 and advice in result.stderr


def test_a_build_of_nothing_says_so(town):
    assert "no seat reads a note" in town({}).run("build").stderr
    assert "no seat reads a note" not in town({"a.md": "tea"}).run("build").stderr


def test_chinese_names_and_queries_work_in_a_locale_that_is_not_utf8(town):
    root = town({"茶.md": public("乌龙")}).root
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", "from teaparty_site.cli import main; main()"]
    for arguments in ["build"], ["recall", "乌龙", "--json"]:
        call = [*command, *arguments, "--seat", "public", "-w", root]
        printed = subprocess.run(call, env=ascii_only, capture_output=True, check=True).stdout
    assert [hit["path"] for hit in json.loads(printed)] == ["茶.md"]
    assert (root / "site/public/茶/index.html").is_file()


def test_reindex_gives_its_counts_as_json(town):
    result = town({"a.md": public("tea"), "b.md": ""}).run("reindex", "--seat", "public", "--json")
    assert json.loads(result.stdout) == [{"seat": "public", "notes": 1, "facts": 0}]
