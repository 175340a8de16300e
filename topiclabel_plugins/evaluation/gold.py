"""Gold labels and the entropy filter (Kou, Li and Baldwin 2015, section 4.1)."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Fitted, TopicId
from topiclabel_adapters.topics import row_blocks
from topiclabel_plugins.candidates.chunks import NounPhrases
from topiclabel_plugins.common.arguments import check_number
from topiclabel_plugins.common.arrays import binary, dense, leaders, pairs, ratio
from topiclabel_plugins.corpus.reading import check_collection, read_texts
from topiclabel_plugins.corpus.word_classes import Tag
from topiclabel_plugins.methods.cosines import MaxEntropy, check_max_entropy, entropies, too_diffuse
from topiclabel_plugins.scenes.record import Scene
from topiclabel_plugins.scenes.staging import Tokenizer, read_model, stage


def gold_labels(
    model: Any,
    texts: Any,
    titles: Any,
    *,
    corpus: Any = None,
    language: str | None = None,
    tokenizer: Tokenizer | None = None,
) -> dict[TopicId, str]:
    """Take a reference label for each topic from the titles of the texts that it leads.

    The label is the chunk of those titles whose words are the most frequent in them, added up.

    Parameters
    ----------
    model, texts
        As for ``label_topics``.
    titles : iterable of str
        One for each text. None or NaN stands for a missing one.
    corpus, language, tokenizer
        As for ``label_topics``.

    Returns
    -------
    dict
        From topic id to label, without the topics whose titles have no chunk.

    Examples
    --------
    >>> from topiclabel_plugins import Topics
    >>> topics = Topics([[1, 1]], ["shuttle", "orbit"])
    >>> titles = ["A space shuttle is up", "The crew of a shuttle"]
    >>> gold_labels(topics, ["It is in orbit.", "The shuttle is safe."], titles)
    {0: 'Space shuttle'}
    """
    check_titles(titles, texts)
    return gold_in(
        stage(read_model(model), texts, corpus=corpus, language=language, tokenizer=tokenizer),
        titles,
    )


def check_titles(titles: Any, texts: Any) -> None:
    """Refuse titles that cannot be paired with the texts."""
    check_collection(titles, "titles")
    if hasattr(titles, "iloc") and hasattr(texts, "iloc") and not titles.index.equals(texts.index):
        raise ValueError(
            "texts and titles are Series with different indexes, so it is not clear which go "
            "together. Pass two columns of one table, or two lists in the same order."
        )


def gold_in(scene: Scene, titles: Any) -> dict[TopicId, str]:
    """Return the gold labels of a scene's topics."""
    titles = list(titles)
    if not scene.has_texts or len(titles) != len(scene.corpus):
        raise ValueError(
            f"There are {len(titles):,} titles for {len(scene.corpus) * scene.has_texts:,} texts. "
            "Pass the texts, and one title for each, with None where it is missing."
        )
    # Titles capitalise any word, which would make names of their verbs.
    lowered = [title.lower() if isinstance(title, str) else title for title in titles]
    titled = replace(scene, corpus=read_texts(lowered, (), scene.cutter, name="titles"))
    tally = NounPhrases().tally(titled)
    chunks = tally.top(np.zeros(len(tally.counts)), None)
    rows = np.flatnonzero(scene.leading >= 0)
    members = pairs(scene.leading[rows], rows, (len(scene.ids), len(titles)))
    is_content = titled.analysis.classes >= Tag.ADVERB
    frequencies = sparse.csr_array((members @ titled.corpus.word_matrix()).multiply(is_content))
    weights = (frequencies @ binary(tally.words()).T).multiply(binary(members @ chunks.documents.T))
    return {
        topic: chunks.text(chunk)
        for topic, chunk in zip(scene.ids, leaders(weights.tocsr()).tolist(), strict=True)
        if chunk >= 0 and topic not in scene.fitted.fixed_labels
    }


def aligned_gold_labels(
    model: Any, titled_model: Any, gold: Mapping[TopicId, str], *, threshold: float = 0.3
) -> dict[TopicId, str]:
    """Borrow gold labels for a corpus without titles from a model of one that has them.

    Each topic takes the label of the titled model's topic whose φ has the highest cosine with its
    own, if that is above ``threshold``. Words are matched by their lower-case spelling.

    Parameters
    ----------
    model, titled_model
        Fitted models of any hosts. For one that has no φ of its own, pass
        ``from_bertopic(model, texts)``.
    gold : mapping
        ``gold_labels`` for ``titled_model``.
    threshold : float, default 0.3
        The paper's value.

    Examples
    --------
    >>> from topiclabel_plugins import Topics
    >>> tweets = Topics([[1, 0], [0, 1]], ["lol", "snow"])
    >>> aligned_gold_labels(tweets, Topics([[3, 1]], ["snow", "ice"]), {0: "Heavy snow"})
    {1: 'Heavy snow'}
    """
    check_number("threshold", threshold, 0, 1)
    ours, theirs = _topics_alone(model), _topics_alone(titled_model)
    if unknown := [topic for topic in gold if topic not in theirs.ids]:
        raise ValueError(f"gold has {unknown[0]!r}, which is no topic of titled_model.")
    index = theirs.tie.vocabulary.index
    shared = [(own, index[word]) for own, word in enumerate(ours.units) if word in index]
    own, other = np.array(shared, int).reshape(-1, 2).T
    products = dense(ours.phi[:, own] @ theirs.phi[:, other].T)
    cosines = ratio(products, np.outer(_lengths(ours), _lengths(theirs)))
    return {
        topic: gold[nearest]
        for topic, row in zip(ours.ids, cosines, strict=True)
        if row.max() > threshold
        and (nearest := theirs.ids[row.argmax()]) in gold
        and topic not in ours.fitted.fixed_labels
    }


def topic_entropy(model: Any) -> dict[TopicId, float]:
    """Return each topic's entropy, −Σ φ log φ, in nats.

    Examples
    --------
    >>> from topiclabel_plugins import Topics
    >>> round(topic_entropy(Topics([[1, 1]], ["heads", "tails"]))[0], 3)
    0.693
    """
    scene = _topics_alone(model)
    return dict(zip(scene.ids, entropies(scene.phi).tolist(), strict=True))


def meaningless_topics(model: Any, *, max_entropy: MaxEntropy = "auto") -> list[TopicId]:
    """Return the ids of the topics whose entropy is above a limit.

    Parameters
    ----------
    model
        A fitted model or ``Topics``.
    max_entropy : float or "auto"
        In nats. "auto" finds topics that are nearly as diffuse as all the topics together, and
        clearly more so than the sharper ones.

    Examples
    --------
    >>> from topiclabel_plugins import Topics
    >>> meaningless_topics(Topics([[1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 1, 1]], list("abcd")))
    [2]
    """
    check_max_entropy(max_entropy)
    scene = _topics_alone(model)
    return [scene.ids[topic] for topic in np.flatnonzero(too_diffuse(scene.phi, max_entropy))]


def _topics_alone(model: Any) -> Scene:
    """Return a scene that has the model's φ, without reading any documents."""
    fitted = read_model(model)
    if fitted.phi is None:
        raise ValueError(
            "This model's topics are clusters, whose words come from the texts. "
            "Pass from_bertopic(model, texts)."
        )
    return stage(Fitted(fitted.ids, fitted.vocab, fitted.phi, fixed_labels=fitted.fixed_labels))


def _lengths(scene: Scene) -> np.ndarray:
    return np.sqrt(np.concatenate([(block**2).sum(axis=1) for block in row_blocks(scene.phi)]))
