"""How the texts use each candidate: whole or in part, as a name, or as filler."""

from dataclasses import dataclass, fields

import numpy as np

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arrays import pairs, ranges, ratio, row_numbers
from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.tokens import is_unspaced
from topiclabel_plugins.corpus.word_classes import Tag

_LINKS = (Tag.LINK, Tag.AND, Tag.GENITIVE)
_MOSTLY = 0.7


@dataclass(frozen=True)
class Usage:
    """One value for each candidate. Names that a user gave are never faulted for their form.

    Attributes
    ----------
    texts
        How many texts hold it.
    words, letters
        How many content words it has, and their length.
    name_share
        How often it begins as a proper name.
    nesting
        How often its commonest neighbour before it continues the phrase.
    is_abstract
        Whether it ends as the names of fields and activities do: "-tion", "-ics".
    is_fragment, is_filler
        Whether it seldom stands without more words, and whether it names a mere date or amount.
    is_plain
        Whether it has only words such as "time", which are filler unless a topic is all about them.
    """

    texts: np.ndarray
    words: np.ndarray
    letters: np.ndarray
    name_share: np.ndarray
    nesting: np.ndarray
    is_abstract: np.ndarray
    is_fragment: np.ndarray
    is_filler: np.ndarray
    is_plain: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Usage":
        return Usage(*(getattr(self, field.name)[chosen] for field in fields(self)))


def usage_of(candidates: Candidates) -> Usage:
    """Measure candidates from their occurrences."""
    scene, counts = candidates.scene, candidates.counts
    tags, word_ids = scene.analysis.tags, scene.corpus.word_ids
    firsts, lasts = candidates.starts, candidates.starts + candidates.lengths - 1
    found = np.flatnonzero(counts > 0)
    found = found[~np.isin(found, list(candidates.names))]
    is_found = np.bincount(found, minlength=len(candidates)) > 0

    def share(marked: np.ndarray) -> np.ndarray:
        return ratio(np.bincount(candidates.owners, marked, len(candidates)), counts) * is_found

    def commonest_neighbour(edge: np.ndarray, step: int) -> np.ndarray:
        """How often one and the same word goes on from this edge, if need be across a link."""
        is_link = np.isin(np.arange(len(Tag)), _LINKS)[tags[edge + step]]
        beyond = (edge + step * (1 + is_link)).clip(max=len(tags) - 1)
        goes_on = tags[beyond] >= Tag.GERUND
        if step < 0:
            goes_on |= (tags[beyond] == Tag.ADVERB) & (tags[edge] == Tag.ADJECTIVE)
        if scene.language.is_unspaced:
            # A character that can be a function word may also be part of a longer word.
            is_character = np.array([len(word) == 1 for word in scene.corpus.words])
            goes_on |= (tags[beyond] == Tag.FUNCTION) & is_character[word_ids[edge]]
        shape = (len(candidates), len(scene.corpus.words))
        table = pairs(
            candidates.owners[goes_on], scene.analysis.lemmas[word_ids[beyond[goes_on]]], shape
        )
        most = np.zeros(len(candidates), np.float32)
        np.maximum.at(most, row_numbers(table), table.data)
        return ratio(most, counts) * is_found

    example = candidates.edges[found]
    at = ranges(firsts[example], candidates.lengths[example])
    owner = np.repeat(found, candidates.lengths[example])
    is_content = tags[at] >= Tag.ADVERB
    owner, at = owner[is_content], at[is_content]
    # By their lemmas, so that it does not matter which inflection happens to come first.
    words = [scene.corpus.words[word] for word in scene.analysis.lemmas[word_ids[at]].tolist()]
    is_head, is_english = at == lasts[candidates.edges[owner]], scene.language.code == "en"

    def total(values: object) -> np.ndarray:
        return np.bincount(owner, np.asarray(values, float), len(candidates))

    # A character of a script without spaces says about as much as three letters.
    letters = total([len(word) * (3 if is_unspaced(word) else 1) for word in words])
    sizes, is_name = total([1 + word.count("-") for word in words]), share(tags[firsts] == Tag.NAME)
    before, after = commonest_neighbour(firsts, -1), commonest_neighbour(lasts, 1)
    within_name = np.maximum(
        share((tags[lasts] == Tag.NAME) & (tags[lasts + 1] == Tag.NAME)),
        share((tags[firsts] == Tag.NAME) & (tags[firsts - 1] == Tag.NAME)) - 0.15,
    )
    headless = share(tags[lasts + 1] >= Tag.NOUN) > 0.85
    is_bound = (np.maximum(np.maximum(before, after), within_name) > _MOSTLY) | headless
    vague = total([is_english and word in english.VAGUE_WORDS for word in words])
    plain = total([is_english and word in english.PLAIN_WORDS for word in words])
    # One character, or a scrap of a word, in a language whose words we cannot look up.
    is_scrap = (letters <= 3) & (is_name < 0.5) & (not is_english)
    is_filler = is_scrap | ((vague > 0) & ((vague + plain == sizes) | (is_name < 0.5)))
    is_filler |= share(tags[firsts - 1] == Tag.NUMBER) * (is_name < 0.5) > 0.6
    is_fragment = is_bound & ((sizes > 1) | (is_name > 0.5))
    if is_english and scene.corpus.kind == "text":
        # "Topping" is half of "topping up", and "connectionist" only ever describes a noun.
        before_particle = scene.corpus.word_mask(["up", "out", "off"])[word_ids[lasts + 1]]
        is_unknown = total([not english.is_known(word) for word in words]) > 0
        is_fragment |= (share(before_particle) > _MOSTLY) | (
            headless & is_unknown & (is_name < 0.5)
        )
    if scene.analysis.has_gaps:
        # Words that met only because others were removed meet seldom, for how common they are.
        rarest = np.full(len(candidates), np.inf)
        np.minimum.at(rarest, owner, scene.corpus.word_counts[word_ids[at]])
        is_fragment |= (total(np.ones(len(at))) > 1) & (counts < np.maximum(0.2 * rarest, 3))
    if scene.corpus.was_stemmed:
        is_fragment |= total([not english.is_known(word) for word in words]) > 0
    if scene.language.code == "de":
        # An adjective that always ends in -en or -em was never written in the nominative.
        oblique = np.array([word.endswith(("en", "em")) for word in scene.corpus.words])
        is_fragment |= share((tags[firsts] == Tag.ADJECTIVE) & oblique[word_ids[firsts]]) == 1
    abstract = [is_english and word.endswith(english.ABSTRACT_ENDINGS) for word in words]
    return Usage(
        np.diff(candidates.documents.indptr),
        np.where(is_found, sizes, 2),
        np.where(is_found, letters, 12),
        is_name,
        before,
        total(np.array(abstract, bool) & is_head) > 0,
        is_fragment & is_found,
        is_filler & is_found,
        (plain == sizes) & is_found,
    )
