"""An adapter for tiny_plsa, and a method. pyproject.toml names both as entry points."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from topiclabel_adapters.attributes import AttributeStore
from topiclabel_adapters.base import Fitted, is_instance
from topiclabel_adapters.inference import fold_in
from topiclabel_adapters.topics import distributions
from topiclabel_plugins.candidates.phrases import Phrases
from topiclabel_plugins.methods.base import Ranking


class PLSAAdapter(AttributeStore):
    """AttributeStore keeps the labels as attributes, which pickle saves with the model."""

    def accepts(self, model):
        return is_instance(model, "tiny_plsa", "PLSA")

    def read(self, model):
        if not hasattr(model, "word_weights"):
            raise ValueError("This PLSA is not fitted. Call fit() first.")
        phi = distributions(model.word_weights, "word_weights")
        return Fitted(tuple(range(len(phi))), list(model.words), phi, infer=fold_in(phi))


ADAPTER = PLSAAdapter()


@dataclass(frozen=True, kw_only=True)
class Lift:
    """Ranks a phrase by how much of the texts that hold it belongs to the topic."""

    doubt: float = 10.0  # Counts against rare phrases. Fields are recorded as settings.
    name: ClassVar[str] = "lift"
    distinct: ClassVar[bool] = True

    def rank(self, request):
        scene = request.scene.sample
        candidates = (request.source or Phrases()).candidates(scene)
        held = (candidates.documents @ scene.theta).tocsc()  # phrases × topics
        totals = held.sum(axis=1) + self.doubt
        rankings = {}
        for topic in request.topics:
            scores = held[:, [topic]].toarray()[:, 0] / totals + candidates.prior
            scores[~candidates.open_to(topic)] = -np.inf
            rankings[topic] = Ranking.of(candidates, scores, request.depth)
        return rankings
