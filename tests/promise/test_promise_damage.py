"""After one slip, a hidden text stays hidden or an error names its note."""

import os
import re

import pytest
from damage import HIDDEN, OPEN, SECRET, damaged, gets_through, read_by

SEED = int(os.environ.get("DAMAGE_SEED", "0"))
CASES = 1500
# The slips that leave nothing to recognise. The manual's page on the promise lists them.
LEAVES_NO_SIGN = {
    "header": lambda text: not re.search(r"\b(visib|private|access|publi|draft|deny)", text),
    # The marker's line is lost, or a blank line parts a whole callout from a quotation.
    "callout": lambda text: "private" not in text or re.search(r"zq>?\n\n> ", text),
    # The words stand before the comment opens or after it closes, or `<!--` became an arrow.
    "comment": lambda text: re.search(
        r"\A[^%<\n]*zq|\n\n(%%|-->)\n.*zq| <-- ", text.removeprefix(OPEN)
    ),
}


@pytest.mark.parametrize("kind", HIDDEN)
def test_the_undamaged_notes_hide_their_text_and_raise_nothing(kind):
    for parts in HIDDEN[kind]:
        text = "".join(parts)
        shown, codes = read_by("public", text)
        assert (SECRET in shown, codes) == (False, set()), text
        assert (SECRET in read_by("k", text)[0]) == (kind != "comment"), text


def test_the_oracle_sees_a_text_that_nothing_hides():
    assert gets_through(f"Bob earns {SECRET}.")


@pytest.mark.parametrize("kind", LEAVES_NO_SIGN)
def test_a_slip_hides_the_text_or_fails_the_check(kind):
    cases = {damaged(kind, SEED * CASES + number) for number in range(CASES)}
    through = [case for case in sorted(cases) if gets_through(case.text)]
    assert [case for case in through if not LEAVES_NO_SIGN[kind](case.text)] == []
