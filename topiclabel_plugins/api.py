"""The one line."""

from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from topiclabel_adapters.base import Clustering, Fitted, TopicId
from topiclabel_adapters.notices import warn
from topiclabel_adapters.sklearn_features import is_topic_model, steps_of
from topiclabel_plugins.arguments import check_choice
from topiclabel_plugins.corpus.reading import check_collection, is_missing
from topiclabel_plugins.labelling import Plan, label_scene
from topiclabel_plugins.labels.fingerprints import fingerprints
from topiclabel_plugins.labels.keeping import inherit
from topiclabel_plugins.labels.records import Mixtures
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.labels.write_back import write_fitted
from topiclabel_plugins.mixing import room_for
from topiclabel_plugins.progress import Progress
from topiclabel_plugins.scene import Scene
from topiclabel_plugins.staging import Tokenizer, host_of, read_model, stage, stage_context


def label_topics(
    model: Any,
    texts: Any = None,
    *,
    corpus: Any = None,
    method: Any = None,
    candidates: Any = None,
    distinct: bool | None = None,
    alternatives: int = 3,
    only: Iterable[TopicId] | None = None,
    context: Any = None,
    keep: Mapping[Any, str] | None = None,
    write: bool = True,
    overwrite: bool = False,
    quotes: bool = True,
    language: str | None = None,
    tokenizer: Tokenizer | None = None,
    progress: bool | None = None,
) -> TopicLabels:
    """Name the topics of a fitted model, and write the names onto it.

    Parameters
    ----------
    model
        A fitted gensim, tomotopy, BERTopic or scikit-learn model, or ``Topics``.
    texts : iterable, optional
        The documents: raw strings (best), token lists or bags of words. They are read once.
        Optional where the host keeps its documents.
    corpus : iterable or matrix, optional
        What the model was trained on, so that θ comes from it and not from ``texts``.
    method : str or method, default "key-phrases"
        A method's name, or an object with settings such as ``FirstOrder(mu=0.5)``.
    candidates : optional
        ``Ngrams(...)``, ``NounPhrases(...)``, a list of names, a dict of name to prior, or a list
        of these. By default, the method's own.
    distinct : bool, optional
        Give no two topics the same label. On, except for a list of names and the papers' methods.
    alternatives : int, default 3
        How many labels to rank for each topic, the chosen one included.
    only : iterable of topic ids, optional
        Label and return only these topics.
    context : iterable, optional
        Another collection to take the labels from.
    keep : TopicLabels or dict, optional
        Earlier labels to carry over, matched by the topics' content.
    write : bool, default True
        Write the labels onto the model.
    overwrite : bool, default False
        Replace labels that a person put on the model.
    quotes : bool, default True
        With False, no passage of a document reaches the result or a prompt.
    language : str, optional
        An ISO 639-1 code. By default it is told from the texts.
    tokenizer : callable, optional
        Cuts text in a script without spaces into words. By default the model's vocabulary does.
    progress : bool, optional
        Show a progress bar. By default, only for long work in a terminal or notebook.

    Returns
    -------
    TopicLabels
        A mapping from the host's own topic ids to labels.

    Examples
    --------
    >>> from topiclabel_plugins import Topics
    >>> texts = ["The space shuttle flew.", "The space shuttle landed.", "An exchange rate fell."]
    >>> topics = Topics([[1, 1, 0, 0], [0, 0, 1, 1]], ["space", "shuttle", "exchange", "rate"])
    >>> label_topics(topics, texts).to_dict()
    {0: 'Space shuttle', 1: 'Exchange rate'}
    """
    plan = Plan.of(method, candidates, distinct, alternatives, quotes)
    check_choice("write", write, [True, False])
    check_choice("overwrite", overwrite, [True, False])
    fitted = read_model(model)
    positions = _positions(fitted, only)
    host = host_of(model)
    with closing(Progress(progress)) as bar:
        scene = stage(
            fitted, texts, corpus=corpus, language=language, tokenizer=tokenizer, progress=bar
        )
        other = None if context is None else stage_context(scene, context, tokenizer)
        if not (other or scene).has_texts and candidates is None:
            warn(
                "With no texts, labels come from the topics' top words alone. Pass the texts to "
                "get whole phrases, capitals, shares and quotes: label_topics(model, texts)."
            )
        current = fingerprints(scene.fitted)
        earlier = inherit(host, current, keep=keep, overwrite=overwrite, fitted=scene.fitted)
        wanted = {fitted.ids[position] for position in positions}
        others = {t: entry.text for t, entry in earlier.standing.items() if t not in wanted}
        entries = label_scene(
            scene, plan, topics=positions, kept=earlier.kept, others=others, context=other
        )
    labels = TopicLabels(
        [replace(entry, fingerprint=current[entry.id]) for entry in entries],
        plan.provenance(scene, host_name(host)),
        unplaced=earlier.unplaced,
        changes=earlier.changes,
        mixtures=mixtures_of(scene),
    )
    if write and host is not None:
        write_fitted(model, scene.fitted, labels, overwrite, current)
    return labels


def label_clusters(texts: Any, assignments: Iterable[Any], **options: Any) -> TopicLabels:
    """Name the clusters of any clustering.

    Parameters
    ----------
    texts : iterable
        Raw strings or token lists.
    assignments : iterable
        Each text's cluster, under any hashable id. None and NaN mean no cluster, and -1 means
        outliers, as in HDBSCAN and DBSCAN.
    **options
        As for ``label_topics``.

    Examples
    --------
    >>> texts = ["The space shuttle flew.", "The space shuttle landed.", "An exchange rate fell."]
    >>> label_clusters(texts, ["a", "a", "b"]).to_dict()
    {'a': 'Space shuttle', 'b': 'Exchange rate'}
    """
    if texts is None:
        raise TypeError("texts is None. Pass the texts that were clustered.")
    ids, positions = groups(assignments, texts, "assignments")
    fixed: dict[TopicId, str] = {-1: "Outliers"} if -1 in ids and -2 not in ids else {}
    clusters = Fitted(ids, clustering=Clustering(positions), fixed_labels=fixed)
    return label_topics(clusters, texts, **options)


def groups(values: Any, texts: Any, name: str) -> tuple[tuple[Any, ...], np.ndarray]:
    """Return the distinct values, sorted if they can be, and the position of each text's, or -1."""
    check_collection(values, name)
    if hasattr(values, "iloc") and hasattr(texts, "iloc") and not values.index.equals(texts.index):
        raise ValueError(
            f"texts and {name} are Series with different indexes, so it is not clear which go "
            "together. Pass two columns of one table, or two lists in the same order."
        )
    items = [
        value.item() if isinstance(value, np.number | np.str_ | np.bool_) else value
        for value in values
    ]
    try:
        distinct = [v for v in dict.fromkeys(items) if not (is_missing(v) or v != v)]
    except TypeError:
        raise TypeError(f"{name} must have one hashable value for each text.") from None
    if not distinct:
        raise ValueError(f"{name} has no values. Pass one for each text.")
    with suppress(TypeError):
        distinct = sorted(distinct)
    index = {value: position for position, value in enumerate(distinct)}
    return tuple(distinct), np.array([index.get(item, -1) for item in items], int)


def host_name(host: Any) -> str | None:
    """Return a model's library and class. Of a pipeline, that is its topic model's."""
    kind = type(next(filter(is_topic_model, steps_of(host)), host))
    return None if host is None else f"{kind.__module__.partition('.')[0]}.{kind.__name__}"


def mixtures_of(scene: Scene) -> Any:
    """Return a function that gives θ for all the texts, which is worked out only if asked for."""
    if not scene.has_texts:
        return None
    # A bare copy lets go of the working arrays, which are far larger than the texts.
    bare = replace(scene, corpus=replace(scene.corpus), progress=Progress())
    return cache(partial(_mixtures, bare))


def _mixtures(scene: Scene) -> Mixtures:
    theta = scene.mix(replace(scene), room_for(len(scene.corpus)))
    return Mixtures(theta, scene.ids, scene.corpus.index)


def _positions(fitted: Fitted, only: Any) -> list[int]:
    if only is None:
        return list(range(len(fitted.ids)))
    index = {topic: position for position, topic in enumerate(fitted.ids)}
    wanted = [only] if isinstance(only, str) or not hasattr(only, "__iter__") else list(only)
    if unknown := [topic for topic in wanted if topic not in index]:
        known = ", ".join(map(repr, fitted.ids[:10])) + (", …" if len(index) > 10 else "")
        raise ValueError(
            f"only has {unknown[0]!r}, which is no topic of this model. Its ids are {known}."
        )
    return sorted({index[topic] for topic in wanted})
