"""Text as search terms. The browser must follow these rules exactly, so they stay few.

1. Normalise to NFKC, then lower the case.
2. A run of `CJK` characters gives each character and each pair of neighbours. In a query it gives
   the pairs alone, unless it is one character long.
3. Any other run of letters and numbers (Unicode categories L and N) is a word. It is cut to
   `LONGEST_WORD` code points and then, if it is all a-z, stemmed.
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
RUN = re.compile(f"([{CJK}]+)|([^\\W_{CJK}]+)")

_stemmer = SnowballStemmer("english")


def normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


@lru_cache(maxsize=1 << 16)
def term_of(word: str) -> str:
    """The term for one normalised word."""
    word = word[:LONGEST_WORD]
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
    return found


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
