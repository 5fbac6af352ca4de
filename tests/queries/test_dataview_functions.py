"""Each function that Dataview documents, through an inline query."""

import pytest
from support import Town

from teaparty_site.graph.links import Links
from teaparty_site.query.results import Failure
from teaparty_site.query.run import run_inline
from teaparty_site.query.vault import Vault

# Each line holds two expressions that come to the same value.
EXAMPLES = r"""
object("cups", 2) ≡ {cups: 2}
array(1, list()) ≡ [1, list()]
date([[log]]) ≡ date(2031-03-04)
date([[2031-04-16]]) ≡ date("2031-04-16")
date("soon") ≡ null
date("12/31/2032", "MM/dd/yyyy") ≡ date(2032-12-31)
date("310313", "yyMMdd") ≡ date(2031-03-13)
date("86400000", "x") ≡ date(1970-01-02T00:00)
date("3 March 2031, 1:05 pm", "d MMMM yyyy, t") ≡ date(2031-03-03T13:05)
date("2031-W02", "kkkk-'W'WW") ≡ date(2031-01-06)
date("31/02/2031", "dd/MM/yyyy") ≡ null
[date(sow).weekday, date(eow).weekday, date(eoy).day, date(som).day] ≡ [1, 7, 31, 1]
dur("2 minutes, 4 seconds") ≡ dur(dur(124 s))
number(["about 12 cups", 3, "none"]) ≡ [12, 3, null]
[string(7), string(dur(3 hours))] ≡ ["7", "3 hours"]
string(date(2031-08-22)) ≡ "August 22nd, 2031"
link("log") ≡ [[log]]
meta(embed(link("log", "Log"))).embed ≡ true
string(elink("https://example.com", "Tea")) ≡ "[Tea](https://example.com)"
map([1, "a", [1], {a: 1}], (x) => typeof(x)) ≡ ["number", "string", "array", "object"]
[typeof(date(today)), typeof(dur(1 d)), typeof(null)] ≡ ["date", "duration", "null"]
[round(2.5), round(7.4567, 2), round(null)] ≡ [3, 7.46, null]
[trunc(-4.7), floor(-4.2), ceil(4.2)] ≡ [-4, -5, 5]
[min(4, 2), max([4, 9]), min("b", "ab"), max([])] ≡ [2, 9, "ab", null]
[sum([2, 3]), product([2, 3]), average([2, 3]), sum([]), average([])] ≡ [5, 6, 2.5, null, null]
sum([dur(1 h), dur(30 m)]) ≡ dur(90 m)
[reduce([9, 2, 1], "-"), reduce(["x", 2], "*"), reduce([1, 0], "&")] ≡ [6, "xx", false]
[minby([1, 2], (k) => 0 - k), maxby([1, 2], (k) => 0 - k)] ≡ [2, 1]
[contains("Teapot", "Pot"), icontains("Teapot", "Pot")] ≡ [false, true]
[contains(["teapot"], "tea"), econtains(["teapot"], "tea")] ≡ [true, false]
[contains(file, "ctime"), contains(file, "day"), contains(null, 1)] ≡ [true, false, false]
[econtains({a: {b: 1}}, "b"), contains(file.outlinks, [[log]])] ≡ [false, true]
containsword(["Green tea!", "teas", "喝tea吧"], "TEA") ≡ [true, false, true]
extract(file, "name") ≡ {name: "a"}
reverse(sort([2, 3, 1])) ≡ [3, 2, 1]
[length([1, 2]), length({a: 1}), length(null)] ≡ [2, 1, 0]
[nonnull([null, false]), firstvalue([null, 4, 5])] ≡ [list(false), 4]
[all([1, 2]), all(true, false), all([1, 2], (x) => x > 1)] ≡ [true, false, false]
[any(false, true), any([1], (x) => x = 0), none([]), none([1])] ≡ [true, false, true, false]
[join([1, 2]), join([1, 2], "/"), join(6), join([])] ≡ ["1, 2", "1/2", "6", ""]
filter(unique([3, 1, 3, 2]), (x) => x > 1) ≡ [3, 2]
[flat(list(1, list(list(2)))), flat(list(list(list(2))), 3)] ≡ list(list(1, list(2)), list(2))
slice([1, 2, 3], -2) + slice([1, 2, 3], 0, 1) ≡ [2, 3, 1]
[regextest("\d", "a1"), regexmatch("\d", "a1"), regexmatch("a|a1", "a1")] ≡ [true, false, true]
regexreplace("a1 b2", "(\w)(\d)", "$2$1") ≡ "1a 2b"
replace(["a.a", "b"], ".", "-") ≡ ["a-a", "b"]
[lower("TEA"), upper("tea"), lower(null)] ≡ ["tea", "TEA", null]
split("a  b", "\s") + split("c d e", " ", 2) ≡ ["a", "b", "c", "d"]
split("a b", "( )(x)?") ≡ ["a", " ", "", "b"]
[startswith("teapot", "tea"), endswith("teapot", "tea")] ≡ [true, false]
[padleft("7", 3, "0"), padright("a", 2)] ≡ ["007", "a "]
[substring("teapot", 3), substring("teapot", 1, 3)] ≡ ["pot", "ea"]
[truncate("teapots", 6), truncate("teapots", 4, "/"), truncate("t", 4)] ≡ ["tea...", "tea/", "t"]
default([1, null], 2) + ldefault([1, null], 2) ≡ [1, 2, 1, null]
display("**Hot** [tea](https://example.com) [[log]]") ≡ "Hot tea log"
display([link("x/pot.md"), link("log", "Log"), date(2031-11-18)]) ≡ "pot, Log, November 18, 2031"
[choice(1, "a", "b"), choice(null, "a", "b")] ≡ ["a", "b"]
[hash("s", "a") = hash("s", "a"), hash("s", "a", 1) = hash("s", "a", 2)] ≡ [true, false]
striptime(localtime(date(2031-01-02T03:04))) ≡ date(2031-01-02)
dateformat(date(2031-01-05T13:04), "yy-MM-dd HH:mm 'at' h a") ≡ "31-01-05 13:04 at 1 PM"
dateformat(date(2031-01-05), "ccc, DDD, kkkk'W'WW q o") ≡ "Sun, January 5, 2031, 2031W01 1 5"
dateformat(date(1970-01-02), "x yyyy年M月") ≡ "86400000 1970年1月"
durationformat(dur("2 days 5 hours 9 seconds"), "ddd'd' hh'h' ss's'") ≡ "002d 05h 09s"
durationformat(dur("366 days 4 minutes"), "yyyy ddd hh mm") ≡ "0001 001 00 04"
durationformat(dur("30 years"), "M months") ≡ "360 months"
currencyformat(4321.987, "EUR") ≡ "€4,321.99"
extract(meta([[log#Top|L]]), "display", "subpath") ≡ {display: "L", subpath: "Top"}
[meta([[log]]).type, meta([[log#Top]]).type, meta([[log#^b]]).type] ≡ ["file", "header", "block"]
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    files = {"a.md": "[[log#Top]]", "log.md": "date:: 2031-03-04"}
    vault = Vault(Links(Town(tmp_path_factory.mktemp("functions"), files).view("k")))

    def value(expression):
        answer = run_inline(vault, expression, "a.md")
        return answer if isinstance(answer, Failure) else answer.groups[0].rows[0].cells[0]

    return value


@pytest.mark.parametrize("example", EXAMPLES.strip().split("\n"))
def test_a_function_gives_what_is_documented(ask, example):
    found, expected = map(ask, example.split(" ≡ "))
    assert not isinstance(expected, Failure)
    assert found == expected


@pytest.mark.parametrize("call", ["lower(1)", "round()", 'reduce([1], "?")', "map([1], 2)"])
def test_wrong_arguments_name_the_function(ask, call):
    assert call.partition("(")[0] in ask(call).problem


@pytest.mark.parametrize(
    "expression",
    [
        'padleft("a", 999999999999)',
        'replace("a" * 99999, "a", "b" * 99999)',
        'join(split("a" * 9999, ""), "b" * 999999)',
        'string(reduce(split("a" * 60, ""), (all, x) => list(all, all)))',
    ],
)
def test_a_function_that_would_make_too_much_is_stopped(ask, expression):
    assert "steps" in ask(expression).problem
