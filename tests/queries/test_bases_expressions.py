"""Formulas give what Obsidian's manual says that they give."""

from dataclasses import replace
from datetime import date, datetime

import pytest
import yaml
from support import Town, note

from teaparty_site.graph.links import Links
from teaparty_site.query.run import run_base
from teaparty_site.query.values import Duration, Html, Icon, Image, Link, WebLink
from teaparty_site.query.vault import Vault

TEA = """
price: 7.5
Weight: 3
size: large
unit price: 4
picked: 2026-03-01
created: 2026-05-10
grower: "[[Mei]]"
shops: ["[[Mei|her stall]]", "[[Nowhere]]"]
box: {lid: tin}
tags: [drink/hot]
"""


@pytest.fixture(scope="module")
def answer(tmp_path_factory):
    files = {
        "teas/green/Sencha.md": note(TEA, "#Leaf ![[cup.svg]]"),
        "Mei.md": note("icon: sprout\nsize: small"),
        "cup.svg": "<svg xmlns='http://www.w3.org/2000/svg'/>",
    }
    view = Town(tmp_path_factory.mktemp("bases"), files).view("k")
    vault = Vault(Links(replace(view, settings=replace(view.settings, today="2026-05-13"))))

    def answer(formula):
        base = {
            "filters": 'file.name == "Sencha"',
            "formulas": {"x": formula, "double": "price * 2"},
            "views": [{"order": ["formula.x"]}],
        }
        [result] = run_base(vault, yaml.dump(base), "Mei.md")
        return result.groups[0].rows[0].cells[0] if hasattr(result, "groups") else result

    return answer


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1 + 2 * (3 - 1) / 4 % 5", 2),
        ("-7 % 3", -1),
        ("price / 3 / 2", 1.25),
        ("1 / 0", None),
        ('"n" + 1 + true', "n1true"),
        ("!false && (1 > 2 || 2 >= 2) && 1 != 2", True),
        ('[price == "7.5", "01" == "1", nothing == null, nothing < 1]', [True, False, True, False]),
        ('[note.price, note["unit price"], weight, box.lid, box["lid"]]', [7.5, 4, 3, "tin", "tin"]),
        ("formula.double + 1", 16),
        ("[size, this.size, this.file.name, this.note.icon]", ["large", "small", "Mei", "sprout"]),
        ('escapeHTML("<b>&")', "&lt;b&gt;&amp;"),
        ('[html("<b>"), icon("leaf")]', [Html("<b>"), Icon("leaf")]),
        ('[image("cup.svg"), image("https://a.example/b.png")]', [Image(Link("cup.svg")), Image("https://a.example/b.png")]),
        ('[if(price, "a", "b"), if(nothing, "a", "b"), if(0, 1)]', ["a", "b", None]),
        ('[list("a"), list([1]), list(nothing)]', [["a"], [1], []]),
        ("[max(1, 9, 4), min(3, 2)]", [9, 2]),
        ('[number("2.5"), number(true), number("x"), number(date("1970-01-02"))]', [2.5, 1, None, 86_400_000]),
        ('[2.isTruthy(), "".isTruthy(), 45.toString()]', [True, False, "45"]),
        ('["a".isType("string"), true.isType("boolean"), true.isType("number")]', [True, True, False]),
        # Dates
        ('date("2023-01-31") + "1M" + "5h" + "2 minutes"', datetime(2023, 2, 28, 5, 2)),
        ('[picked + "2w", picked - "1 year", nothing + "2w"]', [date(2026, 3, 15), date(2025, 3, 1), None]),
        ('(now() + "2d") - now()', 172_800_000),
        ('today() + duration("1d") * 3', date(2026, 5, 16)),
        ('duration("2h") * 2', Duration(seconds=14_400)),
        ("[(now() - picked).days, (now() - picked).months.round()]", [73, 2]),
        ('[file.ctime > now() - "1 week", picked == "2026-03-01", picked > "2026-03-02"]', [True, True, False]),
        ('[date("2024-02-03 04:05:06.007")].map([value.year, value.month, value.day, value.hour, value.minute, value.second, value.millisecond])[0]', [2024, 2, 3, 4, 5, 6, 7]),
        ('[date("2024-02-03 04:05:06").time(), date("2024-02-03 04:05:06").date()]', ["04:05:06", date(2024, 2, 3)]),
        ('picked.format("dddd, MMMM Do YYYY [at] hh:mm a, Q ww WW DDDD")', "Sunday, March 1st 2026 at 12:00 am, 1 10 09 060"),
        ('[file.ctime.relative(), (today() + "1y").relative(), picked.isEmpty()]', ["3 days ago", "in a year", False]),
        # Strings
        ('["oolong".contains("lon"), "oolong".containsAll("o", "x"), "oolong".containsAny("o", "x")]', [True, False, True]),
        ('["oolong".startsWith("oo"), "oolong".endsWith("oo"), "乌龙".length]', [True, False, 2]),
        ('["".isEmpty(), nothing.isEmpty(), 0.isEmpty(), [].isEmpty(), {}.isEmpty()]', [True, True, False, True, True]),
        ('["Ab".lower(), "it\'s tea".title(), " a ".trim(), "ab".repeat(2), "ab".reverse()]', ["ab", "It's Tea", "a", "abab", "ba"]),
        ('["oolong".slice(1, 3), "oolong".slice(-2)]', ["ol", "ng"]),
        ('["1.2.3".replace(".", "-"), "1.2.3".replace(/\\./, "-"), "1.2.3".replace(/[.]/g, "-")]', ["1-2-3", "1-2.3", "1-2-3"]),
        ('"Mei Lin".replace(/(\\w+) (\\w+)/, "$2, $1")', "Lin, Mei"),
        ('["x;y;z".split(";", 2), "x; y".split(/; */)]', [["x", "y"], ["x", "y"]]),
        ('[/^TEA/i.matches("teapot"), /[\\u4e00-\\u9fff]/.matches("tea")]', [True, False]),
        ('/^(a+)+$/.matches("a".repeat(5000) + "b")', False),
        # Numbers
        ("[(-4).abs(), (1.2).ceil(), (1.8).floor(), (4.5).round(), (1.2345).round(2)]", [4, 2, 1, 5, 1.23]),
        ('[price.toFixed(2), (0.5).toFixed(0), size.toFixed(2)]', ["7.50", "1", None]),
        # Lists and objects
        ("[[4, 5].contains(5), [4, 5].containsAll(4, 6), [4, 5].containsAny(4, 6)]", [True, False, True]),
        ("[4, 5, 6].filter(value > 4).map(value * index)", [0, 6]),
        ("[4, 5, 6].reduce(acc + value, 0)", 15),
        ('[2, "a", 8].filter(value.isType("number")).reduce(if(acc == null || value > acc, value, acc), null)', 8),
        ('[6, [4, [6]], 5].flat().unique().sort().reverse().slice(0, 2).join("+")', "6+5"),
        ('[{"a": 1, b: 2}.keys(), {"a": 1}.values(), [1][3]]', [["a", "b"], [1], None]),
        # Links and files
        ('[grower == this, grower == link("[[mei#Farm]]"), shops.contains(this), shops.contains(link("Nowhere"))]', [True] * 4),
        ('link("https://a.example", "A")', WebLink("https://a.example", "A")),
        ('[file.asLink("tea").toString(), file("Mei").path, file(grower).ext]', ["tea", "Mei.md", "md"]),
        ("list(shops)[0].asFile().properties.icon", "sprout"),
        ('[file.hasLink(this.file), file.hasLink("Nowhere"), grower.linksTo(file), file.asLink().linksTo(this)]', [True, True, False, True]),
        ('[file.hasTag("x", "drink"), file.hasTag("dri"), file.tags.contains("#leaf")]', [True, False, True]),
        ('[file.inFolder("teas"), file.inFolder("tea"), file.hasProperty("box"), file.hasProperty("lid")]', [True, False, True, False]),
        ("[file.basename, file.folder, file.embeds, file.size > 0]", ["Sencha", "teas/green", [Link("cup.svg")], True]),
        ('[this.file.backlinks, file("cup.svg").backlinks].flat()', [Link("teas/green/Sencha.md")] * 2),
        # Older spellings
        ('not(empty(property.price)) && taggedWith(file.file, "leaf") && contains(size, "arg")', True),
    ],
)  # fmt: skip
def test_a_formula_gives_its_value(answer, formula, expected):
    assert answer(formula) == expected


@pytest.mark.parametrize(
    ("formula", "problem"),
    [
        ("formula.x + 1", "refers to itself"),
        ("formula.doubel", "no formula is called"),
        ("price.rnd()", "no function is called"),
        ("price.round(1, 2)", "wrong number of arguments"),
        ("(price", "ends too early"),
        ("price = 2", "cannot be read"),
        ('/(?=a)/.matches("a")', "cannot be run"),
        ('"a".repeat(1e12)', "steps"),
        ('"a".repeat(60).split("").reduce([acc, acc], 1)', "steps"),
        ('"a".repeat(60).split("").reduce(acc + acc, "a")', "steps"),
        ("!" * 5000 + "1", "nests too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_formula_says_why(answer, monkeypatch, formula, problem):
    monkeypatch.setattr("teaparty_site.base.limits.QUERY_STEPS", 20_000)
    assert problem in answer(formula).problem


def test_random_numbers_are_the_same_in_every_build(answer):
    first, second = answer("[random(), random()]")
    assert 0 <= first < 1 and first != second
    assert answer("[random(), random(), 1]")[:2] == [first, second]
