"""The default method: the phrase that says most of what a topic's documents share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from topiclabel_plugins.candidates.phrases import Phrases
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arrays import best, side_by_side
from topiclabel_plugins.corpus.spelling import sentence_case
from topiclabel_plugins.labels.records import Choice
from topiclabel_plugins.methods.base import Ranking, Request
from topiclabel_plugins.methods.key_signals import SIGNALS, Shortlist, shortlists

# Fitted by benchmarks/fit_weights.py.
WEIGHTS = {
    "weakest_word": 0.37,
    "text_fit": 0.99,
    "in_openings": 2.41,
    "rarity": -2.13,
    "single_word": -0.34,
    "bare_request": -0.86,
    "letters": 0.72,
    "name": -0.5,
    "abstract": 0.38,
    "nesting": -0.57,
}
AGREEMENT = 1.0
_FLAW = 3.0
# A second strand scores nearly as well as the first, and has texts that the first is not in.
_CLOSE, _OWN_TEXTS = 0.3, 0.2
# The least of the texts' profile that a strand, and a given name that fits, must make up.
_STRAND_FIT, _NAME_FIT = 0.2, 0.15
NO_FIT = "no theme: none of the given names has this topic's words"


@dataclass(frozen=True, kw_only=True)
class KeyPhrases:
    """Ranks the texts' own phrases by how much of the topic they say. It needs no download.

    Examples
    --------
    >>> KeyPhrases().name
    'key-phrases'
    """

    name: ClassVar[str] = "key-phrases"
    distinct: ClassVar[bool] = True

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each topic. Scores are logits, and compare across topics."""
        own = request.source is None
        scene, source = request.scene.sample, request.source or Phrases()
        found, _ = side_by_side(lambda: source.candidates(scene), lambda: scene.members)
        candidates, lists = shortlists(found, request.topics, only_held=own)
        weights = np.array([WEIGHTS[name] for name in SIGNALS])
        rankings = {}
        for shortlist in lists:
            scores = scored(shortlist, weights, AGREEMENT) + candidates.prior[shortlist.numbers]
            order = best(scores, request.depth)
            numbers = shortlist.numbers[order].tolist()
            choices = [
                Choice(candidates.text(number), round(score, 4))
                for number, score in zip(numbers, scores[order].tolist(), strict=True)
            ]
            if own and (both := _two_strands(candidates, shortlist, scores, order)):
                choices.insert(0, both)
            fits = own or not choices or shortlist.text_fit[order[0]] > _NAME_FIT
            rankings[shortlist.topic] = Ranking(choices, None if fits else NO_FIT)
        return rankings


def scored(shortlist: Shortlist, weights: np.ndarray, agreement: float) -> np.ndarray:
    """Weigh the signals, and then favour phrases whose words the other good phrases share."""
    scores = (shortlist.signals * weights).sum(axis=1) - _FLAW * shortlist.flawed
    odds = np.exp(scores - scores.max(initial=-np.inf))
    shared = (shortlist.overlap * odds).sum(axis=1) - odds
    return scores + agreement * shared / (odds.sum() or 1)


def _two_strands(
    candidates: Candidates, shortlist: Shortlist, scores: np.ndarray, order: np.ndarray
) -> Choice | None:
    """Join the best phrase to a close rival with other words, if that has texts of its own."""
    scene, conjunction = candidates.scene, candidates.scene.language.conjunction
    for rival in order[1:]:
        first = order[0]
        if scene.language.code is None or scores[first] - scores[rival] > _CLOSE:
            break
        is_slight = shortlist.text_fit[[first, rival]].min() < _STRAND_FIT
        if shortlist.overlap[first, rival] or shortlist.flawed[rival] or is_slight:
            continue
        numbers, members = (
            shortlist.numbers[[first, rival]].tolist(),
            scene.texts_of(shortlist.topic)[0],
        )
        one, other = (np.isin(members, candidates.texts_of(number)) for number in numbers)
        phrases = [candidates.phrase(number) for number in numbers]
        is_short = not any(conjunction in phrase or phrase.count(" ") > 1 for phrase in phrases)
        repeats = (
            phrases[0].lower() in phrases[1].lower() or phrases[1].lower() in phrases[0].lower()
        )
        if is_short and not repeats and (other & ~one).sum() >= _OWN_TEXTS * max(1, len(members)):
            return Choice(
                sentence_case(conjunction.join(phrases)), round(scores[first].item() + 1e-4, 4)
            )
    return None
