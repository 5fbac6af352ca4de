"""Text as search terms. The browser must follow these rules exactly, so they stay few.

1. Normalise to NFKC, then lower the case.
2. A run of `CJK` characters gives each character and each pair of neighbours. In a query it gives
   the pairs alone, unless it is one character long.
3. Any other run of letters, numbers (Unicode categories L and N) and `MARKS` is a word, and so is
   one emoji. It is cut to `LONGEST_WORD` code points, Latin letters lose their accents, and then,
   if it is all a-z, it is stemmed.
4. In a text, but not in a query, what a capital begins inside a word is a word too: "MySQL" also
   gives "sql".
"""

import re
import unicodedata
from functools import lru_cache
from operator import add

# Snowball 2's English stemmer, the twin of `porter2` on npm. Snowball 3 (as in PyStemmer 3)
# stems "university" and "added" differently, and the browser would never find them.
from py_rust_stemmers import SnowballStemmer  # type: ignore[import-untyped]

CJK = (
    "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    "\u3041-\u3096\u30a1-\u30fa\u30fc"  # kana
    "\uac00-\ud7a3"  # Hangul
)
LONGEST_WORD = 64
# Accents, the points of Hebrew and Arabic, and the vowel signs of the scripts of India.
MARKS = "\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u065f\u0900-\u0963\u0971-\u0df3"
_EMOJI = (
    "[\u231a-\u23ff\u2600-\u27bf\u2b05-\u2b55\U0001f191-\U0001f19a\U0001f300-\U0001f3fa"
    "\U0001f400-\U0001faff]|[\U0001f1e6-\U0001f1ff]{2}"  # a flag is two letters
)
WORD = f"(?:[^\\W_{CJK}]+|[{MARKS}])+|{_EMOJI}"
RUN = re.compile(f"([{CJK}]+)|({WORD})")
INNER_WORD = re.compile(
    "[A-Z](?:(?<=[a-z].)(?:[A-Z]+(?![a-z])|[a-z]+)|(?<=[A-Z]{3})[a-z]{3,})"  # MySQL, XMLParser
)
_ACCENTED = re.compile("[\u00c0-\u024f\u1e00-\u1eff]")
_STROKED = dict(zip("øłđħı", "oldhi", strict=True))

_stemmer = SnowballStemmer("english")


def normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def unaccented(text: str) -> str:
    """A normalised text with plain Latin letters. No character moves."""
    return text if text.isascii() else _ACCENTED.sub(_plain_letter, text)


def _plain_letter(found: re.Match[str]) -> str:
    return _STROKED.get(found[0]) or unicodedata.normalize("NFD", found[0])[0]


@lru_cache(maxsize=1 << 16)
def term_of(word: str) -> str:
    """The term for one normalised word."""
    word = unaccented(word[:LONGEST_WORD]).replace("i\u0307", "i")  # the lower case of "İ"
    return str(_stemmer.stem_word(word)) if word.isascii() and word.isalpha() else word


def tokens(text: str) -> list[str]:
    """The terms under which a text is found, repeats included."""
    found: list[str] = []
    for run, word in RUN.findall(normalised(text)):
        if word:
            found.append(term_of(word))
        else:
            found += run
            found += map(add, run, run[1:])
    return found + [term_of(word.lower()) for word in INNER_WORD.findall(text)]


def query_tokens(text: str) -> list[str]:
    """The terms that a query looks for, repeats included."""
    found: list[str] = []
    for run, word in RUN.findall(normalised(text)):
        if word:
            found.append(term_of(word))
        elif len(run) == 1:
            found.append(run)
        else:
            found += map(add, run, run[1:])
    return found
