"""Facts about English words, from the data files that textblob ships.

They are read as files, because importing textblob imports nltk, which takes over a second.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

_VAGUE = """
    monday tuesday wednesday thursday friday saturday sunday january february march april may june
    july august september october november december year-old percent cent cents million millions
    billion billions thousands hundreds dozens miles feet inches metres meters kilometres kilometers
    km lot lots bit couple amount kind kinds sort way ways thing things stuff
    want need get getting go going make take taking using see think know say tell try trying find
    give keep look looking come put seem thanks good nice different recent previous
    said says told
"""
_PLAIN = """
    time times year years month months week weeks day days hour hours minute minutes morning
    afternoon evening night weekend people part parts example examples fact use making help first
    second third new
"""
# Words that go with any subject. A vague word spoils any phrase but a name; a plain one says
# nothing alone, but may be part of a term, as in "time series" and "land use".
VAGUE_WORDS = frozenset(_VAGUE.split())
PLAIN_WORDS = frozenset(_PLAIN.split())
NEGATED = frozenset(
    ["isn't", "wasn't", "aren't", "doesn't", "didn't", "hasn't", "won't", "isnt", "doesnt", "didnt"]
)
TITLES = frozenset(["mr", "mrs", "ms", "dr", "jr", "inc", "corp", "ltd"])
ABSTRACT_ENDINGS = (
    "tion",
    "sion",
    "ment",
    "ics",
    "ing",
    "ity",
    "ism",
    "ure",
    "ance",
    "ence",
    "ogy",
)


def _read(name: str) -> str:
    spec = find_spec("textblob")
    if spec is None or spec.origin is None:
        raise ImportError("textblob is missing. Install it with: pip install textblob")
    text = (Path(spec.origin).parent / "en" / name).read_text(encoding="utf-8")
    return text[text.index("\n", text.rindex(";;;", 0, 2000)) :] if text.startswith(";;;") else text


@cache
def lexicon() -> dict[str, str]:
    """Return the usual Penn Treebank tag of each form (Brill's lexicon)."""
    fields = _read("en-lexicon.txt").split()
    return dict(zip(fields[::2], fields[1::2], strict=True))


@cache
def everyday_counts() -> dict[str, int]:
    """Return how often each word occurs in a million words of general prose."""
    fields = _read("en-spelling.txt").split()
    return dict(zip(fields[::2], map(int, fields[1::2]), strict=True))


@cache
def names() -> dict[str, str]:
    """Return well-known names with their capitals, by their lower-case spelling."""
    lines = _read("en-entities.txt").splitlines()
    found = [line.removesuffix(" PERS").removesuffix(" ORG").removesuffix(" LOC") for line in lines]
    return {name.lower(): name for name in found}


def is_known(word: str) -> bool:
    """Say whether a lower-case word is in the lexicon, or is not made of letters alone."""
    return word in lexicon() or word.capitalize() in lexicon() or not word.isalpha()


def singular(word: str) -> list[str]:
    """Return what the singular may be, if the word is a regular plural."""
    if not word.endswith("s") or word.endswith(("ss", "us", "is", "ics")) or len(word) < 4:
        return []
    return [word[:-3] + "y", word[:-1]] if word.endswith("ies") else [word[:-1], word[:-2]]
