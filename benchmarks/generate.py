"""A seeded, realistic workspace: `python benchmarks/generate.py FOLDER [NOTES [SHAPE]]`.

Half of its notes are Chinese and half English. Words and links follow Zipf's law, one note in
eight has code, there is a fact for every five notes, and five seats each read about 96%.
That is the shape `plain`. The shapes `templates` and `properties` add to each of its notes.
"""

import json
import random
import sys
from itertools import accumulate
from pathlib import Path

SEATS = ("k", "work_k", "home", "lab", "club")
_SYLLABLES = [c + v for c in "bcdfghklmnprstvw" for v in ("a", "e", "i", "o", "u", "an", "er")]
_CODE = (
    "```python\ndef {0}({1}, limit={2}):\n    return [x * 2 for x in {1} if x < limit]\n```",
    "```bash\nfor f in {0}/*.md; do\n  grep -c '{1}' \"$f\" | head -{2}\ndone\n```",
    '```json\n{{"{0}": {{"name": "{1}", "size": {2}, "on": true}}}}\n```',
)
_TEMPLATE = """---
{header}
aliases:
- {alias}
publish-status:
---

%% {hint} %%

# {name}

ID: `note-{number}`

%% {long_hint}
{hint} %%

<div class="summary"><b>{alias}</b> <a href="https://example.org/{number}">{hint}</a></div>

{body}

![[{embedded}#See also]]

## See also

%% {hint} {link} %%
- {link} <span style="color: gray">{alias}</span><br>{hint}

%% {long_hint} %%

<details><summary>{alias}</summary>
<p align="center">{long_hint}</p>
</details>

<span class="footer">[Edit](https://example.org/edit/{number} "edit") | {hint}</span>
"""
_RELEASED = "properties: [status, rating, price, reviewed, due, url, summary, author, related]\n"
_BASE = """filters:
  and:
    - related.contains(this)
views:
  - type: table
    name: Related
    order: [file.name, status, rating, due]
    sort:
      - {property: rating, direction: DESC}
    limit: 50
"""
_DATAVIEW = (
    "```dataview\nTABLE status, rating FROM #{tag} WHERE rating > 2 SORT due DESC LIMIT 20\n```",
    "```dataview\nLIST FROM [[]] SORT file.name LIMIT 20\n```",
    "Rated `= this.rating`, and due on `= this.due`.",
)


def _zipf(count: int, power: float) -> list[float]:
    return list(accumulate(1 / (rank + 2) ** power for rank in range(count)))


class _Writer:
    def __init__(self, count: int, seed: int) -> None:
        self.random = chance = random.Random(seed)
        common = bytes(b for h in range(0xB0, 0xD7) for low in range(0xA1, 0xFF) for b in (h, low))
        han = chance.sample(common.decode("gb2312"), 3000)
        often = _zipf(len(han), 0.9)
        self._chinese = [
            "".join(chance.choices(han, cum_weights=often, k=chance.choice((1, 2, 2, 3))))
            for _ in range(20_000)
        ]
        self._english = [
            "".join(chance.choices(_SYLLABLES, k=chance.choice((1, 2, 2, 3))))
            for _ in range(20_000)
        ]
        self._often, self._popular = _zipf(20_000, 1.0), _zipf(count, 0.8)
        self.tags = [f"{self.words(n % 2 == 0, 1)}/t{n}" if n % 3 else f"t{n}" for n in range(300)]
        folders = [f"area-{n % 12}/{self.words(n % 2 == 0, 1)}-{n}" for n in range(count // 60 + 1)]
        self.names = [f"{self.words(n % 2 == 0, 2)} {n}" for n in range(count)]
        homes = chance.choices(folders, cum_weights=_zipf(len(folders), 0.7), k=count)
        self.paths = [f"{home}/{name}.md" for home, name in zip(homes, self.names, strict=True)]

    def words(self, chinese: bool, count: int) -> str:
        pool = self._chinese if chinese else self._english
        return ("" if chinese else " ").join(
            self.random.choices(pool, cum_weights=self._often, k=count)
        )

    def link(self) -> str:
        return f"[[{self.random.choices(self.names, cum_weights=self._popular)[0]}]]"

    def sentence(self, chinese: bool) -> str:
        text, roll = self.words(chinese, self.random.randint(6, 18)), self.random.random()
        extra = (
            self.link() if roll < 0.28 else f"**{self.words(chinese, 2)}**" if roll < 0.36 else ""
        )
        return f"{text}{extra}。" if chinese else f"{text.capitalize()} {extra}".rstrip() + ". "

    def date(self) -> str:
        pick = self.random.randint
        return f"202{pick(1, 6)}-{pick(1, 12):02}-{pick(1, 28):02}"

    def note(self, number: int) -> str:
        return "---\n{}\n---\n{}\n".format(*self.header_and_body(number))

    def header_and_body(self, number: int) -> tuple[str, str]:
        chance, chinese = self.random, number % 2 == 0
        header = [f"date: {self.date()}", f"tags: [{', '.join(chance.sample(self.tags, 2))}]"]
        # The most linked notes stay shared, as they would in life.
        if number > 200 and (roll := chance.random()) < 0.07:
            private = f"visibility: private\nowner: {chance.choice(SEATS)}"
            header.append(private if roll < 0.05 else "publish: true")
        blocks = []
        for place in range(min(int(chance.lognormvariate(1.5, 0.6)) + 1, 60)):
            roll = chance.random()
            if place % 3 == 1:
                blocks.append(f"## {self.words(chinese, 3)}")
            if roll < 0.2:
                blocks.append("\n".join(f"- {self.sentence(chinese)}" for _ in range(3)))
            elif roll < 0.25:
                blocks.append(
                    f"> [!{'private' if roll < 0.203 else 'tip'}]\n> {self.sentence(chinese)}"
                )
            else:
                blocks.append("".join(self.sentence(chinese) for _ in range(chance.randint(1, 4))))
        if chance.random() < 1 / 8:
            blocks.append(
                chance.choice(_CODE).format(self.words(False, 1), self.words(False, 1), number)
            )
        if chance.random() < 0.03:
            blocks.append(chance.choice(("!", "- depends_on ")) + self.link())
        return "\n".join(header), "\n\n".join(blocks)

    def fact(self, number: int) -> dict[str, str]:
        return {
            "id": f"f-{number}",
            "text": self.words(number % 2 == 0, 10),
            "subject": self.random.choice(self.names[: len(self.names) // 50 + 1]),
            "source": self.random.choice(self.paths),
            "date": self.date(),
        }


class _TemplateWriter(_Writer):
    """Nineteen notes in twenty come from a template with comments, raw HTML and an embed."""

    def note(self, number: int) -> str:
        if number % 20 == 19:
            return super().note(number)
        chinese = number % 2 == 0
        header, body = self.header_and_body(number)
        return _TEMPLATE.format(
            header=header,
            body=body,
            number=number,
            name=self.names[number],
            alias=f"{self.words(chinese, 2)} a{number}",
            hint=self.words(chinese, 6),
            long_hint=self.words(chinese, 20),
            link=self.link(),
            embedded=self.random.choice(self.names[::20]),
        )


class _PropertyWriter(_Writer):
    """Every note has typed and link properties. A tenth embed a base, and a twentieth a query."""

    def note(self, number: int) -> str:
        chance = self.random
        header, body = self.header_and_body(number)
        properties = [
            f"status: {chance.choice(('idea', 'draft', 'active', 'done'))}",
            f"rating: {chance.randint(1, 5)}",
            f"price: {chance.uniform(1, 500):.2f}",
            f"reviewed: {chance.choice(('true', 'false'))}",
            f"due: {self.date()}",
            f"url: https://example.org/{number}",
            f"summary: {self.words(number % 2 == 0, 8)}",
            f'author: "{self.link()}"',
            "related:",
            *(f'  - "{self.link()}"' for _ in range(chance.randint(1, 3))),
        ]
        if number % 10 == 0:
            body += "\n\n![[Related.base]]"
        elif number % 20 == 1:
            query = chance.choice(_DATAVIEW).format(tag=chance.choice(self.tags))
            body += f"\n\neffort:: {chance.randint(1, 9)}\n\n{query}"
        return "\n".join(["---", header, *properties, "---", body, ""])


SHAPES = {"plain": _Writer, "templates": _TemplateWriter, "properties": _PropertyWriter}


def policy() -> str:
    return f"owner: k\nseats: [{', '.join(SEATS)}]\nfolders:\n  .: {{visibility: shared}}\n"


def generate(folder: Path, count: int, seed: int = 1, shape: str = "plain") -> None:
    writer = SHAPES[shape](count, seed)

    def write(path: str, text: str) -> None:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")

    write(".teaparty/site.yml", policy())
    if shape == "properties":
        write(".teaparty/site.yml", policy() + _RELEASED)
        write("Related.base", _BASE)
    for number, path in enumerate(writer.paths):
        write(path, writer.note(number))
    facts = [writer.fact(number) for number in range(count // 5)]
    links = [{"from": fact["id"], "to": fact["subject"], "type": "supports"} for fact in facts[::4]]
    for name, rows in ("facts", facts), ("links", links):
        write(
            f"vault/{name}.jsonl", "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in rows)
        )


if __name__ == "__main__":
    notes = int(sys.argv[2]) if sys.argv[2:] else 10_000
    generate(Path(sys.argv[1]), notes, shape=sys.argv[3] if sys.argv[3:] else "plain")
