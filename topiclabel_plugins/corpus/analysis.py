"""A corpus with all that is known of its words, each part worked out when first needed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topiclabel_plugins.arrays import scramble
from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.boilerplate import boilerplate
from topiclabel_plugins.corpus.capitals import Capitals, read_capitals
from topiclabel_plugins.corpus.languages import Language
from topiclabel_plugins.corpus.record import Corpus
from topiclabel_plugins.corpus.word_classes import Tag, classify, tag_tokens


@dataclass(frozen=True, eq=False)
class Analysis:
    """The word classes, capitals and inflections of a corpus."""

    corpus: Corpus
    language: Language

    @cached_property
    def classes(self) -> np.ndarray:
        """Each word's usual ``Tag``."""
        return classify(self.corpus.words, self.language)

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
        for i in np.flatnonzero(np.isin(self.classes, (Tag.PLURAL, Tag.NAME))).tolist():
            for singular in english.singular(words[i]):
                if singular in index and self.classes[index[singular]] >= Tag.VERB:
                    lemmas[i] = index[singular]
                    break
        return lemmas

    @cached_property
    def lemma_keys(self) -> np.ndarray:
        """A hash of each word's lemma."""
        return scramble(self.lemmas)
