"""Passages that show a label in use."""

import numpy as np

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arrays import best, look_up
from topiclabel_plugins.corpus.tokens import without_tags
from topiclabel_plugins.labels.records import Quote
from topiclabel_plugins.scenes.record import Scene

_QUOTES, _AROUND, _LONGEST_QUOTE = 3, 16, 400


def quotes_for(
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
