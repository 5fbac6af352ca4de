"""What `CLAUDE.md` and `AGENTS.md` say. They are notes too, so paths are code and not links."""

_WORDS = {
    "en": {
        "title": "## TeaParty",
        "generated": "`teaparty protocol sync` generates this section. Add your text outside it.",
        "core": "Read `{}` first. It defines how we work.",
        "project": "Read `{}` for this project's purpose and rules.",
        "start": "If no briefing has appeared, run `{}`.",
        "rules": "Follow the rules in `{}`. The roles are beside them.",
        "recall": "Search with `{}` before you ask or guess.",
        "end": "Before you leave, run `{}`.",
        "truth": "Keep what you learn in the shared files. They outrank your private memory.",
        "pointer": "Read `{}` and follow it, if your seat may read it.",
    },
    "zh": {
        "title": "## TeaParty",
        "generated": "本节由 `teaparty protocol sync` 生成。自己的内容请写在本节之外。",
        "core": "先读 `{}`，它规定了协作方式。",
        "project": "本项目的目标和规则见 `{}`。",
        "start": "如果没有看到简报，运行 `{}`。",
        "rules": "遵守 `{}` 里的规则，角色说明在相邻目录。",
        "recall": "提问或猜测之前，先用 `{}` 检索。",
        "end": "离开之前，运行 `{}`。",
        "truth": "新的认识写进共用文件。私有记忆与文件不一致时，以文件为准。",
        "pointer": "如果你的 seat 有权阅读 `{}`，请读完后照做。",
    },
}


def entry(language: str, package: str, is_project: bool, option: str, loads_rules: bool) -> str:
    """An entry file's text. `package` is the relative path of the protocol's folder, or empty."""
    words = _WORDS.get(language, _WORDS["en"])
    steps = {
        "core": package and f"{package}/core.md",
        "project": ".teaparty/protocol.md" if is_project else "",
        "rules": f"{package}/rules/" if package and not loads_rules else "",
        "start": f"teaparty session start{option}",
        "recall": f"teaparty recall{option} QUERY",
        "end": f"teaparty session end{option} --done TEXT --decided TEXT --next TEXT",
    }
    items = "".join(f"- {words[key].format(value)}\n" for key, value in steps.items() if value)
    return f"{words['title']}\n\n{words['generated']}\n\n{items}- {words['truth']}\n"


def pointer(language: str, source: str) -> str:
    return _WORDS.get(language, _WORDS["en"])["pointer"].format(source)
