"""What capital letters say about words."""

from dataclasses import dataclass

import numpy as np

from topiclabel_plugins.common.arrays import leaders, pairs, ratio
from topiclabel_plugins.corpus.record import Corpus

LOWER, CAPITAL, UPPER = 0, 1, 2


@dataclass(frozen=True)
class Capitals:
    """How a corpus uses capitals.

    Attributes
    ----------
    case
        For each token: ``LOWER``, ``CAPITAL``, or ``UPPER`` for two or more capitals and no others.
    telling
        For each token, whether its case is its own: it starts no sentence and is in no headline.
    share, upper_share
        For each word, how many of its telling tokens have capitals, and only capitals.
    usual_form
        For each word, its commonest telling form, or -1.
    are_used
        False if the texts were lower-cased.
    """

    case: np.ndarray
    telling: np.ndarray
    share: np.ndarray
    upper_share: np.ndarray
    usual_form: np.ndarray
    are_used: bool


def read_capitals(corpus: Corpus, is_word: np.ndarray) -> Capitals:
    """Tell the capitals that belong to words from those of sentences and headlines."""
    cases = np.array(
        [
            LOWER if f == f.lower() else UPPER if f.isupper() and f[1:] else CAPITAL
            for f in corpus.forms
        ],
        np.int8,
    )
    case = np.repeat(cases, 2).take(corpus.tokens)
    upper = case == UPPER
    # Two words in capitals may be acronyms; three in a row, or most of a text, are a headline.
    shouted = upper & np.roll(upper, 1) & np.roll(upper, -1)
    shouted |= np.roll(shouted, 1) | np.roll(shouted, -1)
    cased, all_upper = (
        np.add.reduceat(mask, corpus.starts[:-1], dtype=np.int32)
        for mask in (is_word.take(corpus.word_ids), upper)
    )
    shouted |= np.repeat(all_upper > np.maximum(2, 0.6 * cased), np.diff(corpus.starts))
    telling = ~shouted
    if corpus.kind == "text":
        goes_on = (is_word | corpus.word_mask([",", ";", "(", "/", "&"])).take(corpus.word_ids)
        telling &= ~_in_title_case(corpus, case, goes_on) | upper
        telling &= np.roll(goes_on, 1) | (upper & np.roll(goes_on & ~upper, -1))

    form_counts = np.bincount(corpus.tokens[telling] >> 1, minlength=len(cases))
    words = len(corpus.words)
    total, capital, all_capitals = (
        np.bincount(corpus.word_of_form, form_counts * chosen, words)
        for chosen in (True, cases != LOWER, cases == UPPER)
    )
    seen = np.flatnonzero(form_counts)
    usual = leaders(pairs(corpus.word_of_form[seen], seen, (words, len(cases)), form_counts[seen]))
    are_used = bool(np.count_nonzero(cases) > 0.01 * len(cases) and telling.mean() > 0.2)
    return Capitals(
        case, telling, ratio(capital, total), ratio(all_capitals, total), usual, are_used
    )


def _in_title_case(corpus: Corpus, case: np.ndarray, goes_on: np.ndarray) -> np.ndarray:
    """Mark sentences of four or more long words that all have capitals."""
    is_long = np.array([len(word) > 4 for word in corpus.words]).take(corpus.word_ids)
    starts = np.flatnonzero(np.roll(~goes_on, 1))
    if not len(starts):
        return np.zeros(len(case), bool)
    long = np.add.reduceat(is_long, starts, dtype=np.int32)
    has_lower = np.logical_or.reduceat(is_long & (case == LOWER), starts)
    return np.repeat((long >= 4) & ~has_lower, np.diff(starts, append=len(case)))
