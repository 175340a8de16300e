"""The evidence for labels, whichever method or person chose them."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from topiclabel_plugins.arrays import best, binary, look_up, pairs, ratio, row_numbers
from topiclabel_plugins.candidates.given import locate
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.corpus.tokens import without_tags
from topiclabel_plugins.corpus.word_classes import Tag
from topiclabel_plugins.labels.records import Evidence, Quote
from topiclabel_plugins.scene import Scene

_QUOTES, _AROUND, _LONGEST_QUOTE = 3, 16, 400


def gather(scene: Scene, labels: Mapping[int, str], quotes: bool) -> dict[int, Evidence]:
    """Return the coverage and quotes of each topic's label."""
    if not scene.has_texts or not labels:
        return dict.fromkeys(labels, Evidence())
    conjunction = scene.language.conjunction
    strands = {topic: [text, *text.split(conjunction)] for topic, text in labels.items()}
    names = list(dict.fromkeys(name for own in strands.values() for name in own))
    number = {name: i for i, name in enumerate(names)}
    found = locate(scene, names)
    holders = _holding_all_words(found)
    evidence = {}
    for topic, own in strands.items():
        rows = list(dict.fromkeys(number[name] for name in own))
        texts, weights = scene.texts_of(topic)
        holding = [holders.indices[holders.indptr[row] : holders.indptr[row + 1]] for row in rows]
        held = np.isin(texts, np.concatenate(holding))
        counted = scene.weights[texts]
        coverage = float(ratio(counted[held].sum(), counted.sum()))
        passages: tuple[Quote, ...] = ()
        if quotes and scene.corpus.kind != "bags":
            passages = _quotes(found, rows, texts, weights, held)
        evidence[topic] = Evidence(round(coverage, 4), passages)
    return evidence


def _holding_all_words(found: Candidates) -> sparse.csr_array:
    """Return names × texts: 1 where a text has each content word of a name, in any inflection."""
    scene = found.scene
    analysis, index = scene.analysis, scene.corpus.word_index
    split = scene.split([found.names[number] for number in range(len(found))])
    rows, lemmas = [], []
    for row, words in enumerate(split):
        own = {analysis.lemmas[index[w]] if w in index else -1 for w in words}
        for lemma in own:
            if lemma < 0 or analysis.classes[lemma] >= Tag.ADVERB:
                rows.append(row)
                lemmas.append(lemma)
    wanted, columns = np.unique(np.array(lemmas, int), return_inverse=True)
    column_of_word = look_up(wanted, analysis.lemmas)
    at = np.flatnonzero((column_of_word >= 0).take(scene.corpus.word_ids))
    shape = (len(wanted), len(scene.corpus))
    texts = binary(
        pairs(column_of_word[scene.corpus.word_ids[at]], scene.corpus.document_ids[at], shape)
    )
    needs = pairs(np.array(rows, int), columns, (len(found), len(wanted)))
    shared = needs @ texts
    shared.data = (shared.data == np.diff(needs.indptr)[row_numbers(shared)]).astype(np.float32)
    return (shared + found.documents).tocsr()


def _quotes(
    found: Candidates, rows: list[int], texts: np.ndarray, weights: np.ndarray, held: np.ndarray
) -> tuple[Quote, ...]:
    """Quote the topic's most typical texts that have the phrase or, failing that, any of them."""
    scene = found.scene
    at = np.concatenate([np.arange(found.edges[row], found.edges[row + 1]) for row in rows])
    first = look_up(found.texts_of_occurrences[at], texts)
    quotes: dict[str, Quote] = {}
    for place in best(weights + 4 * (first >= 0) + 2 * held, 3 * _QUOTES).tolist():
        text = int(texts[place])
        start, length = int(scene.corpus.starts[text]), 0
        if first[place] >= 0:
            start, length = (
                int(found.starts[at[first[place]]]),
                int(found.lengths[at[first[place]]]),
            )
        elif quotes and first.max() >= 0:
            break
        quote = quote_at(scene, text, start, length)
        quotes.setdefault(quote.text.lower(), quote)
        if len(quotes) == _QUOTES:
            break
    return tuple(quote for quote in quotes.values() if quote.text)


def quote_at(scene: Scene, text: int, start: int, length: int = 0) -> Quote:
    """Quote the words around a run of tokens, within its sentence if that is short."""
    corpus = scene.corpus
    opens, closes = int(corpus.starts[text]), int(corpus.starts[text + 1]) - 1
    left, right = (
        max(opens, start - _AROUND),
        min(closes, start + length + _AROUND * (2 - bool(length))),
    )
    near = [corpus.forms[token >> 1] for token in corpus.tokens[left:right].tolist()]
    stops = [
        left + i + 1
        for i, form in enumerate(near)
        if form in "!?。" or (form == "." and i and (len(near[i - 1]) > 4 or near[i - 1].islower()))
    ]
    begun = max((stop for stop in stops if stop <= start), default=None)
    ended = min(
        (stop for stop in stops if stop > start + max(length, 8 * (not length))), default=None
    )
    while begun is None and opens < left < start and corpus.tokens[left] & 1 and start - left > 8:
        left += 1
    before = corpus.written(begun or left, start)[-_LONGEST_QUOTE:]
    phrase = corpus.written(start, start + length)
    after = corpus.written(start + length, ended or right)[:_LONGEST_QUOTE]
    before = ("…" if begun is None and left > opens else "") + without_tags(before).lstrip()
    after = without_tags(after) + ("…" if ended is None and right < closes else "")
    whole = (before + phrase + after).lstrip()
    end = len((before + phrase).lstrip())
    return Quote(int(scene.rows[text]), whole, end - len(phrase.lstrip()), end)
