"""Correcting each token's word class by its capitals and its neighbours."""

import numpy as np

from topiclabel_plugins.common.arrays import ratio
from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.capitals import LOWER, UPPER, Capitals
from topiclabel_plugins.corpus.languages import Language
from topiclabel_plugins.corpus.record import Corpus
from topiclabel_plugins.corpus.word_classes import NOUNS, PARTICLES, Tag

_WITHIN_NAMES = ("al", "bin", "da", "de", "del", "der", "di", "el", "ibn", "la", "van", "von")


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
    _mark_outcomes(corpus, tag)
    _mark_asked_verbs(corpus, tag)
    before = np.roll(tag, 1).astype(np.int16)
    return _CONTEXT.take((before * len(Tag) + tag) * len(Tag) + np.roll(tag, -1))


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


def _mark_outcomes(corpus: Corpus, tag: np.ndarray) -> None:
    """Mark what befell a thing: "why was my card declined", "it is pending", "didn't work"."""
    negated = corpus.word_mask(english.NEGATED).take(corpus.word_ids)
    is_noun = np.roll(tag == Tag.NOUN, 1)
    at = np.flatnonzero(negated & is_noun)
    at = at[(tag[at + 1] >= Tag.VERB) & (tag[at + 1] <= Tag.NOUN)]
    tag[at], tag[at + 1] = Tag.NOT, Tag.OUTCOME

    at = np.flatnonzero((tag == Tag.PARTICIPLE) | (tag == Tag.GERUND))
    before = [tag.take(at - step, mode="wrap") for step in range(1, 5)]
    reach = np.where((before[1] >= Tag.ADJECTIVE) & (before[2] == Tag.ARTICLE), 4, 3)
    asked = (before[0] == Tag.NOUN) & (tag.take(at - reach, mode="wrap") == Tag.BE)
    asked &= (before[1] == Tag.ARTICLE) | (reach == 4)
    has_object = (tag[at + 1] == Tag.ARTICLE) | (tag[at + 1] >= Tag.ADJECTIVE)
    is_tensed = corpus.word_mask(["is", "was"])[corpus.word_ids[at - 1]]
    told = is_tensed & (before[1] == Tag.NOUN) & ~has_object
    # "Lost my phone" is a request too, where "grew a tree" is only a report.
    tag[at[corpus.word_mask(["my"])[corpus.word_ids[at + 1]] & (tag[at] == Tag.PARTICIPLE)]] = (
        Tag.VERB
    )
    tag[at[asked | told | (before[0] == Tag.NOT)]] = Tag.OUTCOME
    # "Why isn't my card working" must not give "Card working".
    tag[at[asked & negated.take(at - reach, mode="wrap")]] = Tag.FINITE


def _mark_asked_verbs(corpus: Corpus, tag: np.ndarray) -> None:
    """In "why does my card work", the last of the words after the article is the verb."""
    asks = corpus.word_mask(["does", "did", "will", "doesn't", "didn't", "won't"])
    at = np.flatnonzero(asks.take(corpus.word_ids))
    at = at[tag[at + 1] == Tag.ARTICLE] + 2
    for size in range(1, 5):
        at = at[(tag[at] >= Tag.ADJECTIVE) | (tag[at] == Tag.VERB)]
        ends = (tag[at + 1] == Tag.BREAK) | (tag[at + 1] == Tag.PREPOSITION)
        if size > 1:
            tag[at[ends]] = Tag.FINITE
        at = at[~ends] + 1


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
