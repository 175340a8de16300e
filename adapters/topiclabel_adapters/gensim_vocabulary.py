"""Reading a gensim model's words, and noticing when they are no longer the ones it was trained on.

A model shares its Dictionary with the user. Filtering it later renumbers the words, and gensim
then shows the wrong ones without complaint.
"""

from typing import Any

import numpy as np

from topiclabel_adapters.base import is_instance

_CURE = "Set model.id2word to the Dictionary as it was in training, or train the model again."


def vocabulary(id2word: Any, size: int, word_mass: np.ndarray | None) -> list[str]:
    """Return the word for each of a model's ``size`` columns.

    ``word_mass`` is how much of each word the model saw in training, on any scale.
    """
    if id2word is None or is_instance(id2word, "gensim.utils", "FakeDict"):
        raise ValueError(
            "The model knows its words only by number: it was trained without id2word, or loaded "
            "without its .id2word file. Set model.id2word to the Dictionary that made its corpus."
        )
    if is_instance(id2word, "gensim.corpora", "HashDictionary"):
        raise ValueError(
            "The model was trained with a HashDictionary, in which many words share an id. "
            "Train it with a Dictionary."
        )
    if hasattr(id2word, "token2id"):  # Its id2token is a cache, which may be empty or out of date.
        words = {i: word for word, i in id2word.token2id.items()}
    else:
        words = dict(id2word.items() if hasattr(id2word, "items") else enumerate(id2word))
    if isinstance(last := max(words, default=-1), str):
        raise ValueError(f"model.id2word maps words to ids, and should map ids to words. {_CURE}")
    if last + 1 != size:
        raise ValueError(
            f"The model's Dictionary was changed after training: it has {len(words)} words, and "
            f"the model was trained on {size}. {_CURE}"
        )
    # A Dictionary that was loaded from text has only document frequencies.
    counts = getattr(id2word, "cfs", None) or getattr(id2word, "dfs", None)
    if counts and word_mass is not None:
        frequencies = np.array([counts.get(i, 0) for i in range(size)])
        if _contradict(word_mass, frequencies):
            raise ValueError(
                "The model's Dictionary was changed or replaced after training: the words that it "
                f"counts as frequent are not those that the model saw most. {_CURE}"
            )
    return [str(words.get(i, i)) for i in range(size)]


def _contradict(mass: np.ndarray, frequencies: np.ndarray) -> bool:
    """Say whether model and Dictionary agree on the commoner of two words no better than chance.

    Only neighbouring ids are compared, since early ids are common in any Dictionary, and only
    where both sides see a large gap. So TF-IDF, or training on part of the corpus, passes.
    """
    pairs = np.stack([mass[:-1], mass[1:]])
    counts = np.stack([frequencies[:-1], frequencies[1:]])
    heavy, light = pairs.max(axis=0), pairs.min(axis=0)
    telling = (heavy > 3 * light) & (counts.max(axis=0) > 3 * counts.min(axis=0))
    # A word that the model never saw may have been taken out of the bags, and tells nothing.
    telling &= (heavy >= np.quantile(mass, 0.8)) & (light > 1e-9 * mass.max())
    agree = (pairs.argmax(axis=0) == counts.argmax(axis=0))[telling]
    return bool(len(agree) >= 40 and agree.mean() < 0.65)
