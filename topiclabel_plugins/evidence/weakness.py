"""Topics that no label can name well: no theme, two themes, or a near-copy of another."""

from collections.abc import Mapping

import numpy as np

from topiclabel_plugins.common.arrays import binary, largest, ratio
from topiclabel_plugins.corpus import english
from topiclabel_plugins.scenes.record import Scene

_WORDS = 8
# Row n says which of a topic's words the number n stands for.
_SETS = (np.arange(1 << _WORDS)[:, None] >> np.arange(_WORDS) & 1).astype(float)
_HALVES = _SETS[(_SETS.sum(axis=1) >= 3) & (_SETS.sum(axis=1) <= _WORDS - 3)]

_NEAR_COPY, _DIFFUSE = 0.9, 0.5  # Cosines of profiles.
_TIGHT, _LOOSE, _APART = 0.25, 0.2, 0.02  # Normalised PMI between words.
_MOST, _FEW, _HARDLY_ANY = 0.6, 0.12, 0.05  # Shares of a topic's texts.
_LIGHT = english.VAGUE_WORDS | english.PLAIN_WORDS


def weaknesses(
    scene: Scene, labels: Mapping[int, str], coverage: Mapping[int, float | None], are_quoted: bool
) -> dict[int, str]:
    """Return the reason for each topic whose label is weak.

    Low coverage counts only against labels that ``are_quoted`` from the texts: a name from a
    codebook or a language model can be right in other words.
    """
    profiles, reasons = scene.profiles, {}
    top = largest(profiles.by_phi, _WORDS)
    by_stem = binary(profiles.held).T.tocsr()
    alike = largest(profiles.by_phi @ largest(profiles.by_phi, 30).T, 2)
    # A topic's likeliest words should be those that mark its own texts.
    fit = profiles.by_phi.multiply(profiles.by_texts).sum(axis=1)
    for topic, label in labels.items():
        stems = top.indices[top.indptr[topic] : top.indptr[topic + 1]]
        covered, reason = coverage[topic], None
        if scene.language.code == "en" and set(label.lower().split()) <= _LIGHT:
            reason = "no theme: its best phrase could go with any subject"
        elif covered is not None and len(stems) == _WORDS and len(scene.corpus) >= 20:
            links = _association(
                [by_stem.indices[slice(*by_stem.indptr[s : s + 2])] for s in stems],
                len(scene.corpus),
            )
            cohesion = links.sum() / (_WORDS * (_WORDS - 1))
            is_partial = covered < _MOST or scene.language.conjunction in label
            if is_partial and (half := _split(links)) is not None:
                one, other = (
                    ", ".join(map(scene.spell, stems[side][:3])) for side in (half, ~half)
                )
                reason = f"two themes: {one}; and {other}"
            elif cohesion < _LOOSE and fit[topic] < _DIFFUSE:
                reason = "no theme: its words are spread over unrelated texts"
            elif are_quoted and covered < (_FEW if cohesion < _APART * 2 else _HARDLY_ANY):
                reason = f"no theme: the label fits only {covered:.0%} of its texts"
        own = slice(*alike.indptr[topic : topic + 2])
        twins = alike.indices[own][(alike.data[own] > _NEAR_COPY) & (alike.indices[own] != topic)]
        if reason is None and len(twins):
            reason = f"near-copy of topic {scene.ids[twins[0]]}"
        if reason is not None:
            reasons[topic] = reason
    return reasons


def _association(texts: list[np.ndarray], total: int) -> np.ndarray:
    """Return the normalised PMI of each two words, given the texts that hold each."""
    held = np.zeros(total, np.uint8)
    for bit, own in enumerate(texts):
        held[own] |= 1 << bit
    together = (_SETS.T * np.bincount(held, minlength=len(_SETS))) @ _SETS / total
    alone = np.diag(together)
    # Adding a part of what chance would give keeps rare words that never meet near 0.
    chance = np.outer(alone, alone)
    lift = np.log((together * total + 0.5) / (chance * total + 0.5))
    links = ratio(lift, -np.log((together * total + 0.5) / (total + 1)))
    return links - np.diag(np.diag(links))


def _split(links: np.ndarray) -> np.ndarray | None:
    """Return one of two groups of words, if each goes together and the two never do."""
    sizes = _HALVES.sum(axis=1)
    within = ((_HALVES @ links) * _HALVES).sum(axis=1) / (sizes * (sizes - 1))
    across = ((_HALVES @ links) * (1 - _HALVES)).sum(axis=1) / (sizes * (_WORDS - sizes))
    # The sets are in binary order, so reversing them gives each one's complement.
    tighter = np.minimum(within, within[::-1])
    clearest = np.argmax(np.round(tighter - across, 9))
    is_split = tighter[clearest] > _TIGHT and across[clearest] < _APART
    return _HALVES[clearest] == _HALVES[clearest][0] if is_split else None
