"""How much of its topic a label covers, whichever method or person chose it."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from topiclabel_plugins.candidates.given import locate
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arrays import binary, look_up, pairs, ratio, row_numbers
from topiclabel_plugins.corpus.word_classes import Tag
from topiclabel_plugins.evidence.quotes import quotes_for
from topiclabel_plugins.labels.records import Evidence, Quote
from topiclabel_plugins.scenes.record import Scene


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
            passages = quotes_for(found, rows, texts, weights, held)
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
