"""What things are called in a team's files, in English and Chinese."""

import re
from datetime import datetime

from teaparty_site.base.names import word
from teaparty_site.notes.body import Item, read_body

PART = ("Part", "部分")
NAME = ("Name", "名称", "名字")
OWNS = ("Owns", "Owns paths", "负责路径", "负责", "拥有", "拥有路径", "路径")
SIZE = ("Size", "规模", "大小")
BRIEF = ("Brief", "任务书", "简报", "说明")
STEP = ("Step", "步骤", "当前步骤")
NEEDS = ("Needs", "依赖", "需要", "前置")
UNBLOCKS = ("Unblocks", "解锁", "解除阻塞")
WAVE = ("Wave", "批次", "波次")
PARTS = ("Parts", "部分")
DATE = ("Date", "日期")
STATE = ("State", "状态", "Status")
MERGE = ("Last merge", "最近合并", "上次合并", "最后合并")
NOTE = ("Blocked on / note", "阻塞原因 / 备注", "阻塞于 / 备注", "阻塞 / 备注", "Note", "备注")
UPDATED = ("Updated", "更新时间", "更新", "更新于")
REQUEST = ("R", "编号")
WORDS = ("User's words", "用户原话", "原话", "Users words verbatim")
OWNER = ("Owner", "负责人", "负责方", "负责")
COMMIT = ("Commit", "提交")
NEED_USER = ("Need user", "需要用户参与", "需要用户")
MILESTONES = ("Milestones", "里程碑")
EARLIER = ("Done earlier: ", "更早完成：")

# The first Chinese word is the one that is written.
STATES = {
    "waiting": ("等待", "等待中", "待开始"),
    "active": ("进行中", "活跃", "工作中"),
    "blocked": ("阻塞", "受阻", "已阻塞"),
    "stopped": ("已停止", "停止", "暂停"),
    "done": ("完成", "已完成"),
}
SHA = r"[0-9a-fA-F]{4,64}"  # git abbreviates no further

_ID = re.compile(r"(?<![a-z0-9])(?:p|part ?|部分 ?)(\d{1,6})(?:\.(\d{1,6}))?(?!\d)")
_NONE = re.compile(r"[\s\-‐-―−－ー~]*|none|n/a|无")


def ids_in(text: str) -> list[str]:
    """Each part and step that is named, in one spelling: `p03.1` is `P3.1`."""
    return [f"P{int(a)}" + (f".{int(b)}" if b else "") for a, b in _ID.findall(word(text))]


def id_of(text: str) -> str:
    """The first part or step that is named, even by a bare number; else nothing."""
    return next(iter(ids_in(text) or ids_in("p" + word(text).strip("*`"))[:1]), "")


def part_of(step: str) -> str:
    return step.partition(".")[0]


def padded(part: str) -> str:
    return f"P{int(part[1:]):02}"


def filled(cell: str) -> str:
    return "" if _NONE.fullmatch(word(cell)) else cell


def listed(cell: str) -> list[str]:
    pieces = re.split(r"[,，、;；]|<br\s*/?>|(?<=`)\s+(?=`)", cell)
    return [item for piece in pieces if (item := filled(piece.strip().strip("`")))]


def state_of(cell: str) -> str:
    """One of `STATES`; an unknown state is kept as written."""
    plain = re.sub(r"[\W_]+", "", word(cell).partition("(")[0])
    return next((name for name, zh in STATES.items() if plain in (name, *zh)), filled(cell))


def moment(cell: str, now: datetime) -> datetime | None:
    """An Updated cell as local time. Without its year or day, it is taken to be of `now`."""
    text = word(cell).upper().replace("/", "-").replace(" UTC", "Z")
    for lead in ("", f"{now:%Y}-", f"{now:%Y-%m-%d} "):
        try:
            found = datetime.fromisoformat(lead + text)
            return found.astimezone().replace(tzinfo=None) if found.tzinfo else found
        except (ValueError, OverflowError):
            continue
    return None


def section(text: str, names: tuple[str, ...]) -> tuple[int, list[Item]]:
    """The line of a heading (0 if there is none), and the list items under it."""
    body, wanted = read_body(text), tuple(map(word, names))
    for heading in body.tree.top_level("heading"):
        if word(heading.words()).startswith(wanted):
            last = body.lines_of(heading)[-1][0]
            return last, [item for item in body.items_under(heading) if filled(item.text)]
    return 0, []


def earlier_line(text: str) -> tuple[int, str]:
    """The line that lists the steps whose milestones have rolled off."""
    leads = tuple(map(word, EARLIER))
    return next(
        ((n, line) for n, line in read_body(text).prose_lines() if word(line).startswith(leads)),
        (0, ""),
    )


def finished_by(milestone: str) -> list[str]:
    """The step that a milestone is about; not the ones it says are unblocked."""
    return [name for name in ids_in(milestone) if "." in name][:1]
