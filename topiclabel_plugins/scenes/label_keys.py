"""When two labels count as the same."""

from collections.abc import Iterable
from itertools import chain

from topiclabel_plugins.corpus.word_classes import Tag, classify
from topiclabel_plugins.scenes.record import Scene

Key = frozenset[str]


def label_keys(scene: Scene, labels: Iterable[str]) -> dict[str, Key]:
    """Return what is left of each label without case, inflection, word order and function words."""
    texts = list(dict.fromkeys(labels))
    split = scene.split([text.replace("-", " ") for text in texts])
    words = list(dict.fromkeys(chain(*split)))
    stems = dict(zip(words, scene.language.stems(words), strict=True))
    classes = dict(zip(words, classify(words, scene.language).tolist(), strict=True))
    idle = (Tag.BREAK, Tag.ARTICLE, Tag.LINK, Tag.GENITIVE, Tag.AND)
    return {
        text: frozenset([stems[w] for w in own if classes[w] not in idle] or [text.lower()])
        for text, own in zip(texts, split, strict=True)
    }
