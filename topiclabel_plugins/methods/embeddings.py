"""Labels ranked by meaning, with a sentence encoder."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from topiclabel_plugins.candidates.given import locate
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arrays import best
from topiclabel_plugins.labels.records import Choice
from topiclabel_plugins.methods import encoders
from topiclabel_plugins.methods.base import Ranking, Request
from topiclabel_plugins.methods.codebooks import rank_names
from topiclabel_plugins.methods.key_phrases import KeyPhrases
from topiclabel_plugins.methods.meanings import (
    SIGNALS,
    Meaning,
    meanings,
    signals,
)
from topiclabel_plugins.scenes.record import Scene

# Fitted by benchmarks/fit_meaning.py.
WEIGHTS = {"consensus": 1.0, "texts": 0.5, "default": 0.06}
SHORTLIST = 24
OWN = "own"


@dataclass(frozen=True, eq=False)
class Embeddings:
    """Ranks the default method's phrases, or a codebook's names, by meaning.

    Parameters
    ----------
    model : str, path or encoder, optional
        A sentence encoder's name on the Hugging Face hub; its folder; an object with an ``encode``
        or ``embed_documents`` method; a function from texts to vectors; or ``"own"`` for a
        BERTopic model's own. By default all-MiniLM-L6-v2 for English, and a multilingual MiniLM
        for other languages. A model is downloaded only if there is no local copy.

    Examples
    --------
    >>> from topiclabel_plugins import label_clusters
    >>> texts = ["The space shuttle flew.", "An exchange rate fell."]
    >>> book = ["Astronautics", "Cooking", "Finance"]
    >>> label_clusters(texts, [0, 1], method=Embeddings(), candidates=book).to_dict()
    {0: 'Astronautics', 1: 'Finance'}
    """

    model: Any = field(default=None, repr=False)
    encoder: str = field(init=False)
    name: ClassVar[str] = "embeddings"
    distinct: ClassVar[bool] = True

    def __post_init__(self) -> None:
        # Labels get shared, so they record neither a whole path nor an object's own repr.
        if self.model is None:
            described = "default"
        elif isinstance(self.model, str | os.PathLike):
            if not os.fspath(self.model).strip():
                raise ValueError("model is empty. Pass a name or a folder, or leave it out.")
            path = Path(self.model).expanduser()
            described = path.resolve().name if path.is_dir() else str(self.model)
        else:
            encoders.as_encoder(self.model)
            described = type(self.model).__name__
        object.__setattr__(self, "encoder", described)

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each topic."""
        scene = request.scene.sample
        encode, is_local = self._encoder(scene)
        default = shortlisted(replace(request, source=None))
        is_given = request.source is not None
        # An encoder of the user's may send what it is given to a server.
        may_quote = scene.has_texts and scene.corpus.kind != "bags" and (request.quotes or is_local)
        topics = meanings(
            scene,
            {topic: ranking.choices for topic, ranking in default.items()},
            encode,
            # A long text's opening tells which name fits, but pulls found phrases towards details.
            texts=may_quote and (is_given or scene.has_short_texts),
            for_names=is_given,
        )
        if is_given:
            return {**default, **rank_names(_named(request), topics, encode, request.depth)}
        return {
            topic: replace(ranking, choices=_reranked(topics[topic]))
            if topic in topics and ranking.choices
            else ranking
            for topic, ranking in default.items()
        }

    def _encoder(self, scene: Scene) -> tuple[encoders.Encode, bool]:
        """Return the encoder, and whether it is known to run in this process."""
        if self.model is None:
            return encoders.default_for(scene.language.code), True
        if not isinstance(self.model, str | os.PathLike):
            return encoders.as_encoder(self.model), False
        if self.model != OWN:
            return encoders.load(self.model), True
        if scene.fitted.encoder is None:
            raise ValueError(
                'Embeddings("own") needs a BERTopic model that has its embedding model, and this '
                "one has none. Pass an encoder's name or folder, or nothing for the default."
            )
        return scene.fitted.encoder, False


def shortlisted(request: Request) -> dict[int, Ranking]:
    """Return the default method's best labels."""
    size = max(SHORTLIST, request.depth)
    rankings = KeyPhrases().rank(replace(request, count=size // 2))
    return {t: replace(ranking, choices=ranking.choices[:size]) for t, ranking in rankings.items()}


def _reranked(meaning: Meaning) -> list[Choice]:
    weights = np.array([WEIGHTS[name] for name in SIGNALS])
    scores = (signals(meaning) @ weights).round(4)
    order = best(scores, len(scores)).tolist()
    return [Choice(meaning.choices[place].text, float(scores[place])) for place in order]


def _named(request: Request) -> Candidates:
    """Return the user's candidates: every name that they listed, and the likelier of any others."""
    assert request.source is not None
    found = request.source.candidates(request.scene.sample)
    if found.names and len(found.names) == len(found):
        return found
    offered = (
        choice.text for ranking in shortlisted(request).values() for choice in ranking.choices
    )
    listed = set(found.names.values())
    others = [text for text in dict.fromkeys(offered) if text not in listed]
    return Candidates.joined(
        [found.take(np.array(list(found.names), int)), locate(found.scene, others)]
    )
