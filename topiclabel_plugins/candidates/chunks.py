"""Candidates by chunking, as both papers have them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.candidates.spans import Grammar, Moves, Spans, find_spans
from topiclabel_plugins.candidates.tally import Tally
from topiclabel_plugins.common.arguments import check_choice, check_count
from topiclabel_plugins.common.arrays import binary, largest, pairs, scramble
from topiclabel_plugins.corpus.record import Corpus
from topiclabel_plugins.corpus.tokens import PARAGRAPH
from topiclabel_plugins.corpus.word_classes import NOUNS, Tag, penn_class
from topiclabel_plugins.scenes.record import Scene

Tagger = Callable[[list[str]], Iterable[Any]]
LONGEST = 6

_ADJECTIVE = (Tag.ADJECTIVE,)
_EITHER: Moves = {NOUNS: "noun", _ADJECTIVE: "adjective"}
# <ADJ|NOUN>* <NOUN>, and for languages that put the adjective last, <NOUN> <ADJ|NOUN>*.
_NOUN_LAST = Grammar({"adjective": _EITHER, "noun": _EITHER}, ends=["noun"])
_NOUN_FIRST = Grammar(
    {"start": {NOUNS: "noun"}, "noun": {(*NOUNS, *_ADJECTIVE): "noun"}}, ends=["noun"]
)
_UNIVERSAL = {"NOUN": Tag.NOUN, "PROPN": Tag.NAME, "ADJ": Tag.ADJECTIVE}


@dataclass(frozen=True, kw_only=True)
class NounPhrases:
    """The most frequent noun-phrase chunks: whole runs of adjectives and nouns, of up to six words.

    Parameters
    ----------
    top : int or None
        How many to keep. With ``per_topic`` or None, all are kept.
    per_topic : bool
        Give each topic only the chunks, from the texts that it leads, that hold at least two of
        its top ten words (Kou, Li and Baldwin 2015).
    tagger : callable, optional
        Takes a text's words as a list, and returns a Penn or Universal tag for each, or
        (word, tag) pairs as ``nltk.pos_tag`` does. By default a bundled lexicon gives the tags.

    Examples
    --------
    >>> from topiclabel_plugins import label_clusters
    >>> texts = ["We saw the big space shuttle.", "It is an exchange rate."]
    >>> label_clusters(texts, [0, 1], method="zero-order", candidates=NounPhrases()).to_dict()
    {0: 'Big space shuttle', 1: 'Exchange rate'}
    """

    top: int | None = 1000
    per_topic: bool = False
    tagger: Tagger | None = None

    def __post_init__(self) -> None:
        if self.top is not None:
            check_count("top", self.top)
        check_choice("per_topic", self.per_topic, [True, False])
        if self.tagger is not None and not callable(self.tagger):
            raise TypeError(
                f"tagger={self.tagger!r} is not allowed. Pass a function such as nltk.pos_tag."
            )

    def __repr__(self) -> str:
        # A function's own repr has an address, which would differ between runs.
        name = getattr(self.tagger, "__name__", type(self.tagger).__name__)
        tagger = "" if self.tagger is None else f", tagger={name}"
        return f"NounPhrases({'per_topic=True' if self.per_topic else f'top={self.top}'}{tagger})"

    def candidates(self, scene: Scene) -> Candidates:
        """Return the chunks that have a word of the model's, the most frequent first."""
        tally = self.tally(scene)
        units = binary(tally.words() @ scene.word_units)
        if not self.per_topic:
            return tally.top(np.where(np.diff(units.indptr), tally.counts, -np.inf), self.top)
        top_words = binary(largest(scene.top, 10)).T.tocsr()
        is_wanted = np.diff((units @ top_words >= 2).indptr) > 0
        found = tally.top(np.where(is_wanted, tally.counts, -np.inf), None)
        leaders = scene.leading[found.texts_of_occurrences]
        led = leaders >= 0
        occurs = pairs(found.owners[led], leaders[led], (len(found), len(scene.ids)))
        allowed = occurs.multiply(binary(found.units) @ top_words >= 2)
        return replace(found, allowed=sparse.csr_array(allowed.T))

    def tally(self, scene: Scene) -> Tally:
        """Count all the chunks of a scene's texts."""
        tags = default_tags(scene) if self.tagger is None else _tagged(scene, self.tagger)
        grammar = _NOUN_FIRST if scene.language.code in ("es", "fr", "it", "pt") else _NOUN_LAST
        keys = scramble(np.arange(len(scene.corpus.words)))

        def find(part: Corpus, first: int, _: int) -> Spans:
            return chunks(tags[first : first + len(part.tokens)], part.word_ids, keys, grammar)

        return Tally(scene, find)


def chunks(tags: np.ndarray, words: np.ndarray, keys: np.ndarray, grammar: Grammar) -> Spans:
    """Return the longest match in each run of adjectives and nouns."""
    run = np.cumsum(~grammar.table.any(axis=0).take(tags), dtype=np.int32)
    opening = np.flatnonzero(grammar.table[1].take(tags))
    closing = np.flatnonzero(grammar.ends[grammar.table].any(axis=0).take(tags))
    is_first, is_last = np.zeros((2, len(tags)), bool)
    is_first[opening[np.diff(run[opening], prepend=-1) > 0]] = True
    is_last[closing[np.diff(run[closing], append=len(tags) + 1) > 0]] = True
    spans = find_spans(tags, words, keys, grammar, LONGEST)
    return spans[is_first[spans.starts] & is_last[spans.starts + spans.lengths - 1]]


def default_tags(scene: Scene) -> np.ndarray:
    """Return each token's class. A gerund that is often a noun is one after a noun or adjective.

    That tells "machine learning" from "plane carrying".
    """
    tags, corpus = scene.analysis.tags.copy(), scene.corpus
    at = 1 + np.flatnonzero((tags[1:] == Tag.GERUND) & np.isin(tags[:-1], (Tag.NOUN, *_ADJECTIVE)))
    as_noun = np.bincount(corpus.word_ids[tags == Tag.NOUN], minlength=len(corpus.words))
    tags[at[(as_noun > 0.15 * corpus.word_counts)[corpus.word_ids[at]]]] = Tag.NOUN
    return tags


def _tagged(scene: Scene, tagger: Tagger) -> np.ndarray:
    """Return the class that a user's tagger gives each token."""
    corpus = scene.corpus
    tags = np.zeros(len(corpus.tokens), np.int8)
    is_word = (scene.analysis.classes != Tag.BREAK)[corpus.word_of_form]
    for start, stop in zip(corpus.starts[:-1].tolist(), corpus.starts[1:].tolist(), strict=True):
        forms = corpus.tokens[start : stop - 1] >> 1
        words = [corpus.forms[form].replace(PARAGRAPH, ".") for form in forms.tolist()]
        given = list(tagger(words)) if words else []
        found = [item[-1] if isinstance(item, tuple | list) else item for item in given]
        if len(found) != len(words) or not all(isinstance(tag, str) for tag in found):
            raise ValueError(
                f"tagger returned {len(given)} items, such as {given[:2]!r:.60}, for {len(words)} "
                "words. It must return one tag, or one (word, tag) pair, for each word."
            )
        classes = np.array([_UNIVERSAL.get(tag) or penn_class(tag) for tag in found], np.int8)
        tags[start : stop - 1] = np.where(is_word[forms], classes, Tag.BREAK)
        scene.progress.advance("Tagging texts", 1, len(corpus))
    return tags
