"""Chinese text uses the protocol's own terms, the same everywhere."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PLACES = ("teaparty_site", "web/src", "docs_src", "examples")
SUFFIXES = (".md", ".yml", ".py", ".ts", ".html", ".jsonl")


@pytest.fixture(scope="module")
def texts():
    files = [file for place in PLACES for file in (ROOT / place).rglob("*")]
    return {
        file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8")
        for file in [*files, *ROOT.glob("README*")]
        if file.suffix in SUFFIXES
    }


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("派单", "派发"),
        ("接续", "连续性"),
        ("开工交接", "入口握手"),
        ("收工交接", "退出握手"),
        ("平台", "provider"),
        ("适配器", "adapter"),
        ("席位", "seat"),
        ("泳道", "lane"),
        ("头部", "文件头"),
        ("拒绝规则", "deny 规则"),
        ("禁止规则", "deny 规则"),
    ],
)
def test_each_thing_has_one_name(texts, wrong, right):
    assert [path for path, text in texts.items() if wrong in text] == []
    assert any(right in text for path, text in texts.items() if path.startswith("teaparty_site/"))
