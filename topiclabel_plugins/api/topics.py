"""The one line."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from topiclabel_adapters.base import TopicId
from topiclabel_adapters.notices import warn
from topiclabel_plugins.api.shared import host_name, mixtures_of, positions_of
from topiclabel_plugins.common.arguments import check_choice
from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.labelling import Plan, label_scene
from topiclabel_plugins.labels.fingerprints import fingerprints
from topiclabel_plugins.labels.keeping import inherit
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.labels.write_back import write_fitted
from topiclabel_plugins.scenes.staging import Tokenizer, host_of, read_model, stage, stage_context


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
    positions = positions_of(fitted, only)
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
