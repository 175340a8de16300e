"""The default method: the phrases that say most of what a topic's documents share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from topiclabel_plugins.arrays import dense, normalised
from topiclabel_plugins.candidates.phrases import Phrases
from topiclabel_plugins.methods.base import Ranking, Request


@dataclass(frozen=True, kw_only=True)
class KeyPhrases:
    """Ranks the texts' own noun phrases. It needs no download."""

    name: ClassVar[str] = "key-phrases"
    distinct: ClassVar[bool] = True

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each topic."""
        scene = request.scene.sample
        candidates = (request.source or Phrases()).candidates(scene)
        held = dense(candidates.documents @ scene.theta) + 1e-3
        mass = dense(candidates.units @ normalised(scene.top).T) + 1e-4
        scores = np.log(held * held / held.sum(axis=1, keepdims=True) * mass**1.5).T
        return {t: Ranking.of(candidates, scores[t], request.depth) for t in request.topics}
