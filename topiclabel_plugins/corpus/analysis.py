"""A corpus with all that is known of its words, each part worked out when first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topiclabel_plugins.common.arrays import best, scramble
from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.boilerplate import boilerplate
from topiclabel_plugins.corpus.capitals import Capitals, read_capitals
from topiclabel_plugins.corpus.languages import Language
from topiclabel_plugins.corpus.record import Corpus
from topiclabel_plugins.corpus.tagging import tag_tokens
from topiclabel_plugins.corpus.tokens import is_unspaced
from topiclabel_plugins.corpus.word_classes import Tag, classify


@dataclass(frozen=True, eq=False)
class Analysis:
    """The word classes, capitals and inflections of a corpus.

    ``known`` marks the words that the model has, and ``topical`` gives a mask of those that are
    near the top of one topic and rare in the rest.
    """

    corpus: Corpus
    language: Language
    known: np.ndarray
    topical: Callable[[], np.ndarray]

    @cached_property
    def classes(self) -> np.ndarray:
        """Each word's usual ``Tag``."""
        words, classes = self.corpus.words, classify(self.corpus.words, self.language)
        if self.language.code == "en":
            return classes
        listed = np.flatnonzero(classes == Tag.FUNCTION)
        commonest = listed[best(self.corpus.word_counts[listed], 10)]
        if self.known[commonest].sum() <= len(commonest) / 2:
            # A model without the true function words has kept a listed word for its meaning.
            classes[[w for w in listed[self.topical()[listed]] if len(words[w]) > 4]] = Tag.NOUN
        if self.language.is_unspaced or self.language.code == "ko":
            # What the vocabulary did not cut out is particles, or several words run together.
            uncut = np.flatnonzero(~self.known & (classes >= Tag.ADVERB)).tolist()
            classes[[w for w in uncut if is_unspaced(words[w])]] = Tag.FUNCTION
        return classes

    @cached_property
    def capitals(self) -> Capitals:
        """How the texts use capitals."""
        return read_capitals(self.corpus, self.classes != Tag.BREAK)

    @cached_property
    def tags(self) -> np.ndarray:
        """Each token's ``Tag``. Boilerplate counts as a break."""
        tags = tag_tokens(self.corpus, self.classes, self.capitals, self.language)
        tags[boilerplate(self.corpus, self.classes >= Tag.ADVERB)] = Tag.BREAK
        return tags

    @cached_property
    def has_gaps(self) -> bool:
        """Whether function words were taken out, so that neighbours may not have been so."""
        counts = np.bincount(self.classes, self.corpus.typical_counts, len(Tag))
        is_thinned = counts[Tag.FUNCTION : Tag.ADVERB].sum() < 0.08 * counts[Tag.ADVERB :].sum()
        was_cleaned = self.corpus.kind == "tokens" or (
            self.corpus.kind == "text" and not self.capitals.are_used
        )
        # Scripts without capitals tell nothing that way, and need few function words.
        is_cased = any(word != word.upper() for word in self.corpus.words[2:30])
        return bool(is_thinned and was_cleaned and (is_cased or self.corpus.kind == "tokens"))

    @cached_property
    def lemmas(self) -> np.ndarray:
        """For each word, a word that stands for it and its inflections."""
        words = self.corpus.words
        if self.language.code != "en":
            first: dict[str, int] = {}
            stems = self.language.stems(words)
            found = np.array([first.setdefault(stem, i) for i, stem in enumerate(stems)], np.int32)
            return np.where(self.classes >= Tag.ADVERB, found, np.arange(len(words)))
        # English stems merge too much ("universe", "university"), so only plurals are merged.
        lemmas, index = np.arange(len(words)), self.corpus.word_index
        negations = np.flatnonzero(self.corpus.word_mask([*english.NEGATED, "not"]))
        lemmas[negations] = negations[:1]
        classes, least = self.classes.tolist(), int(Tag.VERB)
        for i in np.flatnonzero(self.classes >= Tag.PLURAL).tolist():
            for singular in english.singular(words[i]):
                if singular in index and classes[index[singular]] >= least:
                    lemmas[i] = index[singular]
                    break
        return lemmas

    @cached_property
    def lemma_keys(self) -> np.ndarray:
        """A hash of each word's lemma."""
        return scramble(self.lemmas)
