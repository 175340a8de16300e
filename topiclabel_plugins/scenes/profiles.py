"""Which words tell each topic from the rest."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from topiclabel_plugins.common.arrays import normalised, pairs, ratio, with_data

if TYPE_CHECKING:
    from topiclabel_plugins.scenes.record import Scene


@dataclass(frozen=True, eq=False)
class Profiles:
    """Each topic's weight for each stem, so that "music" and "musical" count together."""

    scene: "Scene"

    @cached_property
    def stems(self) -> sparse.csr_array:
        """Units × stems. Only units that the texts have are stemmed."""
        scene = self.scene
        count, written = len(scene.units), np.flatnonzero(scene.word_of_unit >= 0)
        words = [scene.corpus.words[word] for word in scene.word_of_unit[written].tolist()]
        first: dict[str, int] = {}
        stem_of = np.arange(count)
        stem_of[written] = list(
            map(first.setdefault, scene.language.stems(words), written.tolist())
        )
        return pairs(np.arange(count), stem_of, (count, count))

    @cached_property
    def by_phi(self) -> sparse.csr_array:
        """Topics × stems, of length 1: their parts in the topic's divergence from the corpus."""
        scene = self.scene
        topics = scene.top @ self.stems
        # Mixing in equal shares keeps a topic that leads no text in the background.
        background = (
            (scene.shares + 0.1 / len(scene.ids)).astype(np.float32) @ scene.phi @ self.stems
        )
        lift = np.log(ratio(topics.data, background[topics.indices]).clip(1))
        # With one topic nothing has any lift, and probability alone decides.
        return normalised(with_data(topics, topics.data * (lift + np.float32(0.01))), 2)

    @cached_property
    def held(self) -> sparse.csr_array:
        """Texts × stems: how often each text has each."""
        return self.scene.counts @ self.stems

    @cached_property
    def by_texts(self) -> sparse.csr_array:
        """Topics × stems, of length 1: the centre of the topic's texts in TF-IDF space."""
        if not self.scene.has_texts:
            return self.by_phi
        held = self.held
        frequency = np.bincount(held.indices, minlength=held.shape[1])
        rarity = np.log((held.shape[0] + 1) / frequency.clip(1)).astype(np.float32)
        texts = normalised(with_data(held, (1 + np.log(held.data)) * rarity[held.indices]), 2)
        return normalised(self.scene.members.T.tocsr() @ texts, 2)
