"""Rough word classes for words, with no trained tagger."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import repeat

import numpy as np

from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.languages import Language
from topiclabel_plugins.corpus.tokens import MAX_WORD_LENGTH, is_unspaced, is_word


class Tag(IntEnum):
    """Word classes. Those from ``ADVERB`` up carry content."""

    BREAK = 0
    NUMBER = 1
    FUNCTION = 2
    ARTICLE = 3  # Or a possessive, such as "my".
    PREPOSITION = 4
    LINK = 5  # "of"
    GENITIVE = 6  # "'s"
    AND = 7
    BEFORE_VERB = 8  # "to", a modal or a subject pronoun.
    BE = 9
    NOT = 10
    ABBREVIATION = 11  # "Mr", "Corp"
    ADVERB = 12
    FINITE = 13
    VERB = 14
    PARTICIPLE = 15
    OUTCOME = 16  # The participle in "why was my card declined".
    GERUND = 17
    ADJECTIVE = 18
    NOUN = 19
    PLURAL = 20
    NAME = 21


NOUNS = (Tag.NOUN, Tag.PLURAL, Tag.NAME)
PARTICLES = ("up", "out", "off", "in", "down", "back", "over")

_PENN = {
    "NN": Tag.NOUN, "NNS": Tag.PLURAL, "NNP": Tag.NAME, "NNPS": Tag.NAME, "FW": Tag.NOUN,
    "JJ": Tag.ADJECTIVE, "JJR": Tag.ADJECTIVE, "JJS": Tag.ADJECTIVE, "VB": Tag.VERB,
    "VBP": Tag.VERB, "VBG": Tag.GERUND, "VBN": Tag.PARTICIPLE, "VBD": Tag.PARTICIPLE,
    "VBZ": Tag.FINITE, "RB": Tag.ADVERB, "RBR": Tag.ADVERB, "RBS": Tag.ADVERB, "CD": Tag.NUMBER,
    "DT": Tag.ARTICLE, "PRP$": Tag.ARTICLE, "IN": Tag.PREPOSITION, "RP": Tag.PREPOSITION,
    "TO": Tag.BEFORE_VERB, "MD": Tag.BEFORE_VERB, "POS": Tag.GENITIVE,
}  # fmt: skip

_PENN_NUMBERS: dict[str | None, int] = {tag: int(own) for tag, own in _PENN.items()}

# Closed classes that Penn's tags lump with content words.
_ENGLISH = {
    word: tag
    for tag, words in {
        Tag.LINK: "of",
        Tag.AND: "and",
        Tag.GENITIVE: "'s",
        Tag.NOT: "not",
        Tag.BE: "am is are was were be been being isn't aren't wasn't weren't",
        Tag.BEFORE_VERB: "i we you they please let do don't doesn't didn't can't won't cant dont "
        "i'll we'll i'd gonna wanna",
        Tag.FUNCTION: "have has had having does did doing done other others such same own many "
        "much more most less least few fewer several various certain former latter next last "
        "only very also just so too then now here even still yet ever never always again "
        "something anything nothing everything someone anyone everyone somebody anybody nobody "
        "everybody none ones else etc et al including according regarding following due im ive "
        "today tonight tomorrow yesterday ago rt amp th st nd rd ll ve re",
    }.items()
    for word in words.split()
}
_NAME_WITH_DIGITS = re.compile(r"\d[dgm]|\d{1,2}[a-z]{3,}")
_SUFFIXES = (
    (("ing",), Tag.GERUND),
    (("ed",), Tag.PARTICIPLE),
    (("ly",), Tag.ADVERB),
    (("al", "ous", "ive", "able", "ible", "ic", "less", "ful", "-like", "-free"), Tag.ADJECTIVE),
    (("ss", "us", "is", "ics"), Tag.NOUN),
    (("s",), Tag.PLURAL),
)


def penn_class(tag: str) -> Tag:
    """Return the class for a Penn Treebank tag."""
    return _PENN.get(tag.partition("|")[0], Tag.FUNCTION)


def classify(words: Sequence[str], language: Language) -> np.ndarray:
    """Return each lower-case word's usual class, from the word alone."""
    if language.code == "en":
        # Most words need only be looked up, which map does without a Python step for each.
        tags = map(english.lexicon().get, words)
        classes = np.fromiter(map(_PENN_NUMBERS.get, tags, repeat(0)), np.int8, len(words))
        classes[
            [
                i
                for i, word in enumerate(words)
                if not word.isalpha() or len(word) < 2 or word in _ENGLISH
            ]
        ] = Tag.BREAK
        rest = np.flatnonzero(classes == Tag.BREAK).tolist()
        classes[rest] = [_english(words[i]) for i in rest]
        return classes
    closed = dict.fromkeys(language.stop_words, Tag.FUNCTION)
    closed |= dict.fromkeys(language.articles, Tag.ARTICLE)
    closed |= dict.fromkeys(language.links, Tag.LINK)
    return np.array([closed.get(word) or _foreign(word) for word in words], np.int8)


def _english(word: str) -> Tag:
    if word in _ENGLISH:
        return _ENGLISH[word]
    is_plain = word.isalpha() and 1 < len(word) <= MAX_WORD_LENGTH
    if not is_plain and (tag := _by_shape(word)) is not None:
        return Tag.ARTICLE if word == "a" else tag
    tags = english.lexicon()
    if "'" in word and (word[1] != "'" or word.endswith(("'m", "'ve", "'d", "'ll"))):
        return Tag.FUNCTION
    if word in tags:
        return penn_class(tags[word])
    if capitalised := tags.get(word.title()) or (len(word) < 8 and tags.get(word.upper())):
        return penn_class(capitalised) if capitalised[0] in "NJ" else Tag.NOUN
    if "-" in word and tags.get(word.rpartition("-")[2]) in ("JJ", "JJR", "JJS", "VBN"):
        return Tag.ADJECTIVE
    for endings, tag in _SUFFIXES if len(word) > 4 else ():
        if word.endswith(endings):
            return tag
    return Tag.NOUN


def _foreign(word: str) -> Tag:
    if (tag := _by_shape(word)) is not None:
        return tag
    # Japanese writes its particles and endings in hiragana.
    return Tag.FUNCTION if word.endswith("'") or all("ぁ" <= c <= "ゟ" for c in word) else Tag.NOUN


def _by_shape(word: str) -> Tag | None:
    if not is_word(word):
        return Tag.BREAK
    if word[0].isdigit() and not _NAME_WITH_DIGITS.fullmatch(word):
        return Tag.NUMBER
    if len(word) == 1 and not is_unspaced(word):
        return Tag.FUNCTION
    return None
