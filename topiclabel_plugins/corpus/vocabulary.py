"""Tying written words to a model's vocabulary, however that was prepared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Matrix
from topiclabel_plugins.common.arrays import best, chain, look_up, pairs, ranges, scramble
from topiclabel_plugins.corpus.languages import Language
from topiclabel_plugins.corpus.record import Corpus
from topiclabel_plugins.corpus.tokens import MAX_WORD_LENGTH, fold, letter_runs, unaccented

Normalise = Callable[[Sequence[str]], Sequence[str]]
_SAMPLE = 2000


class Vocabulary:
    """A model's terms, and the single lower-case *units* that they are made of.

    Most terms are one unit. ``new_york`` is two, and ``Bank`` and ``bank`` are the same one.
    """

    def __init__(self, terms: Sequence[str]) -> None:
        self.terms = terms
        self.index: dict[str, int] = {}
        rows, columns = [], []
        for row, term in enumerate(map(fold, terms)):
            for unit in (term,) if term.isalnum() else term.replace("_", " ").split() or (term,):
                rows.append(row)
                columns.append(self.index.setdefault(unit, len(self.index)))
        self.units = list(self.index)
        self._rows, self._columns = np.array(rows, np.int32), np.array(columns, np.int32)
        self.is_plain = len(self.units) == len(terms) == len(rows)

    @cached_property
    def parts(self) -> sparse.csr_array:
        """Terms × units: what each term is made of."""
        return pairs(self._rows, self._columns, (len(self.terms), len(self.units)))

    def to_units(self, matrix: Matrix) -> Matrix:
        """Turn weights of terms into weights of their units."""
        return matrix if self.is_plain else matrix @ self.parts

    def phrase_counts(self, units: np.ndarray, documents: np.ndarray, count: int) -> Matrix:
        """Count terms in a stream of units, as ``Phrases`` or an n-gram vectorizer would."""
        sizes = np.bincount(self._rows)
        firsts = np.cumsum(sizes) - sizes
        joined = np.array(["_" in term for term in self.terms])
        free = np.ones(len(units), bool)
        found_documents, found_terms = [], []
        for size in np.unique(sizes[sizes <= len(units)])[::-1]:
            terms, reach = np.flatnonzero(sizes == size), len(units) - size + 1
            opens = np.full(len(self.units), -1)
            opens[self._columns[firsts[terms]][::-1]] = np.arange(len(terms))[::-1]
            at = np.flatnonzero((opens[units[:reach]] >= 0) & free[:reach] & free[size - 1 :])
            match = opens[units[at]]
            if size > 1:
                at = at[documents[at] == documents[at + size - 1]]
                wanted, hashes = np.zeros(len(terms), np.uint64), np.zeros(len(at), np.uint64)
                for step in range(size):
                    wanted = chain(wanted, scramble(self._columns[firsts[terms] + step]))
                    hashes = chain(hashes, scramble(units[at + step]))
                match = look_up(wanted, hashes)
                at, match = at[match >= 0], match[match >= 0]
            found_documents.append(documents[at])
            found_terms.append(terms[match])
            # Phrases replaces the words that it joins; a vectorizer counts them as well.
            taken = at[joined[found_terms[-1]]]
            free[ranges(taken, np.full(len(taken), size))] = False
        rows, columns = (np.concatenate([[], *found]) for found in (found_documents, found_terms))
        return pairs(rows, columns, (count, len(self.terms)))


@dataclass(frozen=True, eq=False)
class Tie:
    """How written words map to a vocabulary's units.

    ``preparation`` names what the vocabulary went through, ``normalise`` does the same to words,
    and ``joins`` says whether ``e-mail`` became ``email``. ``removed`` are words that the model
    never saw, though their stems are in it.
    """

    vocabulary: Vocabulary
    preparation: str
    normalise: Normalise
    joins: bool = False
    removed: frozenset[str] = frozenset()

    def matrix(self, words: Sequence[str]) -> sparse.csr_array:
        """Return words × units. A word that the model does not have gets an empty row."""
        found = self.positions(words)
        rows = np.flatnonzero(found >= 0)
        compounds = [row for row in np.flatnonzero(found < 0).tolist() if not words[row].isalpha()]
        split = [letter_runs(words[row]) for row in compounds]
        if self.joins:
            split = [["".join(parts)] for parts in split]
        part_rows = np.repeat(np.array(compounds, int), [len(parts) for parts in split])
        part_units = self.positions([part for parts in split for part in parts])
        known = part_units >= 0
        return pairs(
            np.concatenate([rows, part_rows[known]]),
            np.concatenate([found[rows], part_units[known]]),
            (len(words), len(self.vocabulary.units)),
        )

    def positions(self, words: Sequence[str]) -> np.ndarray:
        """Return each whole word's unit, or -1."""
        get = self.vocabulary.index.get
        found = np.array([get(word, -1) for word in self.normalise(words)], np.int32)
        for row in np.flatnonzero(found < 0).tolist():
            word = words[row]
            if self.preparation != "plain" or not word.isascii():
                plain = unaccented(word)
                found[row] = get(word, get(plain, -1))
                if found[row] < 0 and plain != word:
                    once = self.normalise([word, plain])
                    found[row] = get(unaccented(once[0]), get(once[1], -1))
        if self.removed:
            found[[row for row, word in enumerate(words) if word in self.removed]] = -1
        return found


def work_out_tie(
    vocabulary: Vocabulary,
    corpus: Corpus,
    language: Language,
    tokenizer: Callable[[str], Sequence[str]] | None = None,
) -> Tie:
    """Choose the preparation under which most of the commonest words are in the vocabulary."""
    common = best(corpus.word_counts.astype(float), _SAMPLE).tolist()
    common = [i for i in common if len(corpus.words[i]) <= MAX_WORD_LENGTH]
    content = [i for i in common if corpus.words[i].isalpha()]
    content = [i for i in content if corpus.words[i] not in language.stop_words] or content
    words, counts = [corpus.words[i] for i in content], corpus.word_counts[content]
    # The very commonest words are often removed, so they must not outvote the rest.
    counts = counts.clip(max=counts[min(30, len(counts) - 1)] if content else None, min=0)

    def reach(tie: Tie) -> float:
        return float(counts[tie.positions(words) >= 0].sum() / max(1, counts.sum()))

    ties = [Tie(vocabulary, "plain", list)]
    reaches = [reach(ties[0])]

    def consider(name: str, normalise: Normalise, margin: float) -> None:
        tie = Tie(vocabulary, name, normalise)
        if reaches[-1] + margin < 1 and (share := reach(tie)) > reaches[-1] + margin:
            ties.append(tie)
            reaches.append(share)

    for stemmer in language.stemmers:
        consider("stemmed", partial(language.stems, stemmer=stemmer), 0.04 * (len(ties) == 1))
    if language.stemmers:
        # Small vocabularies lack rare inflections too, so lemmas must gain clearly.
        consider("lemmatised", _Lemmas(vocabulary, language), 0.07 if len(ties) == 1 else 0.03)
    if tokenizer is not None:
        consider("tokenized", partial(_tokenized, tokenizer), 0.02)
    if language.code == "en" and reaches[-1] < 0.93 and _looks_lancaster(vocabulary, words):
        consider("stemmed", _lancaster, 0.02)

    chosen = ties[-1]
    compounds = [i for i in common if len(letter_runs(corpus.words[i])) > 1]
    joined = chosen.positions(["".join(letter_runs(corpus.words[i])) for i in compounds]) >= 0
    joins = bool(compounds) and joined.mean() > 0.6
    return Tie(vocabulary, chosen.preparation, chosen.normalise, joins)


def without_removed(tie: Tie, corpus: Corpus, language: Language, phi: Matrix) -> Tie:
    """Untie stop words that only share a stem with a kept word, as "is" does with "Ising".

    They show by being far commoner in the texts than their stem is in the topics.
    """
    if tie.preparation == "plain":
        return tie
    common = best(corpus.word_counts.astype(float), _SAMPLE)
    words, counts = [corpus.words[word] for word in common], corpus.word_counts[common]
    units = tie.positions(words)
    in_topics = np.asarray(phi.sum(axis=0))[units] / phi.shape[0]
    is_surplus = (units >= 0) & (counts > 4 * in_topics * counts[units >= 0].sum() + 5)
    surplus = {words[row] for row in np.flatnonzero(is_surplus)}
    return replace(tie, removed=frozenset(surplus & language.stop_words))


class _Lemmas:
    """Maps a word that is not in the vocabulary to the shortest unit with the same stem."""

    def __init__(self, vocabulary: Vocabulary, language: Language) -> None:
        self._vocabulary, self._language = vocabulary, language

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        units = sorted(self._vocabulary.units, key=len, reverse=True)
        return dict(zip(self._language.stems(units), units, strict=True))

    def __call__(self, words: Sequence[str]) -> list[str]:
        index, stems = self._vocabulary.index, self._language.stems(words)
        # A lemma is no longer than its word: a model that dropped "card" may still have "cards".
        return [
            word if word in index else min(self._by_stem.get(stem, word), word, key=len)
            for word, stem in zip(words, stems, strict=True)
        ]


def _tokenized(tokenizer: Callable[[str], Sequence[str]], words: Sequence[str]) -> list[str]:
    return [fold("".join(map(str, tokenizer(word)))) for word in words]


def _looks_lancaster(vocabulary: Vocabulary, words: Sequence[str]) -> bool:
    """Lancaster's stemmer needs nltk, so it is tried only if long words are nearly all cut."""
    long = [word for word in words[:500] if len(word) > 6]
    whole = sum(word in vocabulary.index for word in long)
    cut = sum(any(word[:n] in vocabulary.index for n in range(3, len(word))) for word in long)
    return whole < 0.3 * len(long) and cut > 0.6 * len(long)


def _lancaster(words: Sequence[str]) -> list[str]:
    from nltk.stem import LancasterStemmer

    stem = LancasterStemmer().stem
    return [stem(word) if word.isalpha() and len(word) < 40 else word for word in words]
