"""Rough word classes for every token, with no trained tagger."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import repeat

import numpy as np

from topiclabel_plugins.common.arrays import ratio
from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.capitals import LOWER, UPPER, Capitals
from topiclabel_plugins.corpus.languages import Language
from topiclabel_plugins.corpus.record import Corpus
from topiclabel_plugins.corpus.tokens import is_unspaced, is_word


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
_WITHIN_NAMES = ("al", "bin", "da", "de", "del", "der", "di", "el", "ibn", "la", "van", "von")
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
    if (tag := _by_shape(word)) is not None:
        return Tag.ARTICLE if word == "a" else tag
    tags = english.lexicon()
    if ("'" in word and word[1] != "'") or word.endswith(("'m", "'ve", "'d", "'ll")):
        return Tag.FUNCTION
    if word in tags:
        return penn_class(tags[word])
    if capitalised := tags.get(word.title()) or tags.get(word.upper()):
        return penn_class(capitalised) if capitalised[0] in "NJ" else Tag.NOUN
    if (last := tags.get(word.rpartition("-")[2], "")).startswith("JJ") or last == "VBN":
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


def tag_tokens(
    corpus: Corpus, classes: np.ndarray, capitals: Capitals, language: Language
) -> np.ndarray:
    """Return each token's class: its word's, corrected by its capitals and its neighbours."""
    if language.code != "en":
        return _tag_foreign(corpus, classes, capitals, language)
    words, tags = corpus.word_ids, english.lexicon()
    classes = classes.copy()
    capitalised = np.flatnonzero(capitals.share > 0.5)
    stays_adjective = np.zeros(len(classes), bool)
    dotted = _share_before(corpus, corpus.word_mask(["."])[words])
    for i in capitalised.tolist():
        name = corpus.words[i].title()
        stays_adjective[i] = tags.get(name) == "JJ"
        if dotted[i] > 0.6 and len(name) < 7 and f"{name}." in tags:
            classes[i] = Tag.ABBREVIATION
    classes[corpus.word_mask(english.TITLES)] = Tag.ABBREVIATION
    classes[stays_adjective] = Tag.ADJECTIVE
    if capitals.are_used:
        classes[(classes == Tag.NAME) & (capitals.share < 0.5)] = Tag.NOUN
    if corpus.kind != "text":
        return classes.take(words)

    tag = classes.take(words)
    at = np.flatnonzero(capitals.case != LOWER)
    word, telling = words[at], capitals.telling[at]
    is_content = (classes[word] >= Tag.ADVERB) & ~stays_adjective[word]
    # Headlines capitalise any word, so a name must be written so fairly often.
    named = is_content & (capitals.share[word] > np.where(telling, 0.15, 0.5))
    acronym = (capitals.case[at] == UPPER) & telling & (capitals.upper_share[word] > 0.3)
    tag[at[named | (acronym & (classes[word] > Tag.NUMBER))]] = Tag.NAME
    inner = np.flatnonzero(corpus.word_mask(_WITHIN_NAMES).take(words))
    tag[inner[(tag[inner - 1] == Tag.NAME) & (tag[inner + 1] == Tag.NAME)]] = Tag.LINK
    _join_particles(corpus, tag)
    before = np.roll(tag, 1).astype(np.int16)
    tag = _CONTEXT.take((before * len(Tag) + tag) * len(Tag) + np.roll(tag, -1))
    _mark_outcomes(tag)
    return tag


def _join_particles(corpus: Corpus, tag: np.ndarray) -> None:
    """Where the texts also write "top-up", treat "top up" as that noun."""
    index, counts = corpus.word_index, corpus.word_counts
    at = np.flatnonzero(corpus.word_mask(PARTICLES).take(corpus.word_ids))
    pairs = corpus.word_ids[at - 1].astype(np.int64) * len(counts) + corpus.word_ids[at]
    for pair, count in zip(*np.unique(pairs, return_counts=True), strict=True):
        first, second = divmod(int(pair), len(counts))
        if count >= 5 and count > counts[first] / 2:
            joined = index.get(f"{corpus.words[first]}-{corpus.words[second]}")
            if joined is not None and counts[joined] > count / 10:
                tag[at[pairs == pair] - 1], tag[at[pairs == pair]] = Tag.ADJECTIVE, Tag.NOUN


def _mark_outcomes(tag: np.ndarray) -> None:
    at = np.flatnonzero((tag == Tag.PARTICIPLE) | (tag == Tag.GERUND))
    before = [tag.take(at - step, mode="wrap") for step in range(1, 5)]
    asked = (before[2] == Tag.BE) & (before[1] == Tag.ARTICLE)
    asked |= (before[3] == Tag.BE) & (before[2] == Tag.ARTICLE) & (before[1] >= Tag.ADJECTIVE)
    tag[at[(asked & (before[0] == Tag.NOUN)) | (before[0] == Tag.NOT)]] = Tag.OUTCOME


def _context_rules() -> np.ndarray:
    """Return the class of a token for each (previous, own, next) class."""
    table = np.broadcast_to(np.arange(len(Tag), dtype=np.int8)[:, None], (len(Tag),) * 3).copy()
    anything = list(Tag)
    determiners = [Tag.ARTICLE, Tag.ADJECTIVE, Tag.GENITIVE, Tag.LINK]
    ends = [Tag.BREAK, Tag.LINK, Tag.BE, Tag.AND, Tag.FINITE]
    for before, own, after, becomes in (
        ([Tag.BEFORE_VERB], [Tag.NOUN, Tag.ADJECTIVE], [Tag.ARTICLE], Tag.VERB),
        ([Tag.BREAK], [Tag.NOUN, Tag.ADJECTIVE], [Tag.ARTICLE], Tag.VERB),
        ([*determiners, Tag.PREPOSITION], [Tag.VERB], anything, Tag.NOUN),
        ([Tag.ARTICLE, Tag.LINK, Tag.PREPOSITION], [Tag.PARTICIPLE], NOUNS, Tag.ADJECTIVE),
        ([Tag.ARTICLE], [Tag.PARTICIPLE], [Tag.ADJECTIVE], Tag.ADJECTIVE),
        ([Tag.NOUN], [Tag.VERB], [*ends, Tag.FUNCTION, Tag.PARTICIPLE], Tag.NOUN),
        ([Tag.ADJECTIVE, Tag.GENITIVE, Tag.LINK], [Tag.FINITE], anything, Tag.PLURAL),
        ([*determiners, Tag.NOUN, Tag.PREPOSITION], [Tag.GERUND], ends, Tag.NOUN),
        ([Tag.ADJECTIVE, Tag.ARTICLE], [Tag.GERUND], [Tag.PREPOSITION], Tag.NOUN),
        ([Tag.NOUN, Tag.NAME, Tag.FUNCTION], [Tag.PLURAL], [Tag.ARTICLE], Tag.FINITE),
    ):
        table[np.ix_(before, own, after)] = becomes
    return table.ravel()


_CONTEXT = _context_rules()


def _tag_foreign(
    corpus: Corpus, classes: np.ndarray, capitals: Capitals, language: Language
) -> np.ndarray:
    classes, words = classes.copy(), corpus.word_ids
    content = classes >= Tag.ADVERB
    if capitals.are_used:
        # Stop lists hold some nouns and names, which their capitals give away.
        long = np.array([len(word) > 3 for word in corpus.words])
        capitalised = (capitals.share > 0.6) & (content | ((classes == Tag.FUNCTION) & long))
        classes[capitalised] = Tag.NOUN if language.code == "de" else Tag.NAME
        if language.code == "de":
            lower = content & ~capitalised & (capitals.usual_form >= 0)
            inflected = np.array([w.endswith(("e", "er", "en", "es", "em")) for w in corpus.words])
            before_noun = _share_before(corpus, capitalised[words]) > 0.5
            classes[lower] = np.where(inflected & before_noun, Tag.ADJECTIVE, Tag.FINITE)[lower]
            return classes.take(words)
    if language.articles and corpus.kind == "text":
        # Nouns follow articles. The rest are adjectives if they follow nouns, and otherwise verbs.
        after_article = np.roll(np.isin(classes, (Tag.ARTICLE, Tag.LINK))[words], 1)
        doubtful = (classes == Tag.NOUN) & (_share_of(corpus, after_article) < 0.12)
        after_noun = np.roll(((classes >= Tag.NOUN) & ~doubtful)[words], 1)
        takes_object = _share_before(corpus, (classes == Tag.ARTICLE)[words]) > 0.3
        adjective = (_share_of(corpus, after_noun) > 0.35) & ~takes_object
        classes[doubtful] = np.where(adjective, Tag.ADJECTIVE, Tag.FINITE)[doubtful]
    return classes.take(words)


def _share_of(corpus: Corpus, marked: np.ndarray) -> np.ndarray:
    """Return the share of each word's tokens that are marked."""
    counts = np.bincount(corpus.word_ids[marked], minlength=len(corpus.words))
    return ratio(counts, corpus.word_counts)


def _share_before(corpus: Corpus, marked: np.ndarray) -> np.ndarray:
    """Return the share of each word's tokens that come just before a marked one."""
    return _share_of(corpus, np.roll(marked, -1))
