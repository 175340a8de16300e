"""Blind comparisons of labelling methods, as sheets for people to fill in.

The ranking study is that of Mei, Shen and Zhai (2007). The rating study is that of Kou, Li and
Baldwin (2015).
"""

import hashlib
import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import msgspec
import numpy as np

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.evaluation.agreement import (
    require_one_topic,
)
from topiclabel_plugins.evaluation.study_scores import INSTRUCTIONS, FileName, Item, Key, Kind
from topiclabel_plugins.labels.atomic import write_atomically
from topiclabel_plugins.labels.json_record import id_to_json
from topiclabel_plugins.labels.records import Entry
from topiclabel_plugins.labels.sheets import id_cell, top_words_cell
from topiclabel_plugins.labels.table_writer import SHEET_SUFFIXES, Cell, Column, table_bytes
from topiclabel_plugins.labels.topic_labels import TopicLabels

Methods: TypeAlias = Mapping[str, Mapping[TopicId, Any]]


def write_ranking_study(
    methods: Methods,
    path: FileName,
    *,
    shown: int = 1,
    topics: Iterable[TopicId] | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> Path:
    """Write a sheet on which a judge ranks the methods for each topic, without seeing their names.

    Parameters
    ----------
    methods : dict from a name to labels
        Each method's ``TopicLabels`` for one model. A plain dict of labels, or of lists of labels,
        may stand for a person.
    path : str or path
        An ``.xlsx`` or ``.csv`` file. Give each judge a copy.
    shown : int, default 1
        Labels shown for each method. The paper uses 1 and 5.
    topics : iterable of ids, optional
        By default, all that every method has labelled.
    seed : int, default 0
        Fixes the order of the methods, which is shuffled for each topic.
    overwrite : bool, default False
        Replace a different study. The same one is left as it is, answers included.

    Returns
    -------
    pathlib.Path
        The key, written beside the sheet, which ``score_study`` needs. Keep it from the judges.
    """
    if len(methods) < 2:
        raise ValueError("A ranking needs two or more methods. Pass {name: labels} for each.")
    return _write("rank", methods, Path(path), shown, topics, None, seed, overwrite)


def write_rating_study(
    methods: Methods,
    path: FileName,
    *,
    reference: Mapping[TopicId, str] | None = None,
    topics: Iterable[TopicId] | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> Path:
    """Write a sheet on which a judge rates each method's label from 0 to 3.

    ``reference`` holds gold-standard labels to show beside the top words. The other parameters and
    the result are those of ``write_ranking_study``.
    """
    return _write("rating", methods, Path(path), 1, topics, reference, seed, overwrite)


def _write(
    kind: Kind,
    methods: Methods,
    path: Path,
    shown: int,
    topics: Iterable[TopicId] | None,
    reference: Mapping[TopicId, str] | None,
    seed: int,
    overwrite: bool,
) -> Path:
    if path.suffix.lower() not in SHEET_SUFFIXES:
        raise ValueError(f"A study is a sheet, and {path} is not. End its name in .xlsx or .csv.")
    chosen = _topics(methods, topics)
    offers = {name: _offers(name, labels, chosen, shown) for name, labels in methods.items()}
    entries = {
        name: {entry.id: entry for entry in labels.entries}
        for name, labels in methods.items()
        if isinstance(labels, TopicLabels)
    }
    # An item's code depends on the whole study, so that no other study's key fits.
    study = hashlib.sha256(repr((kind, offers, seed)).encode()).hexdigest()[:8]
    shuffler = random.Random(study)
    rows: list[list[Cell]] = []
    items = {}
    for topic in chosen:
        views = {name: known[topic] for name, known in entries.items()}
        require_one_topic(views)
        about: list[Cell] = [max(map(top_words_cell, views.values()), key=len)]
        if kind == "rank":
            about.append(_quotes(views.values()))
        elif reference is not None:
            about.append(reference.get(topic))
        by_offer: dict[tuple[str, ...], list[str]] = {}
        for name in methods:
            by_offer.setdefault(offers[name][topic], []).append(str(name))
        for offer in shuffler.sample(list(by_offer), len(by_offer)):
            item = f"i{study}-{len(rows) + 1}"
            items[item] = Item(id_to_json(topic), by_offer[offer])
            rows.append([id_cell(topic), *about, offer, None, item])

    columns = [Column("topic", 8, number_format="General"), Column("top words", 36)]
    if kind == "rank" or reference is not None:
        columns.append(Column("quotes", 80) if kind == "rank" else Column("reference label", 26))
    columns += [
        Column("label" if shown == 1 else "labels", 30),
        Column(kind, 10, to_fill=True, number_format="General"),
        Column("item", 16, is_code=True),
    ]
    key = msgspec.json.encode(Key("topiclabel-plugins study", 1, kind, items))
    key_path = path.with_suffix(".key.json")
    is_same = key_path.is_file() and key_path.read_bytes() == key
    if not overwrite and not is_same and (path.exists() or key_path.exists()):
        raise FileExistsError(
            f"{path} or {key_path} already exists and is not this study, so answers could be lost. "
            "Choose another name, or pass overwrite=True."
        )
    if overwrite or not path.exists():
        sheet = table_bytes(path.suffix, columns, rows, [[INSTRUCTIONS[kind]]])
        write_atomically(key_path, key)
        write_atomically(path, sheet)
    return key_path


def _topics(methods: Methods, topics: Iterable[TopicId] | None) -> list[TopicId]:
    labelled = [labels for labels in methods.values() if isinstance(labels, TopicLabels)]
    if not labelled:
        raise TypeError(
            "Judges need the topics' top words. Pass {name: labels}, with the result of "
            "label_topics for at least one method."
        )
    common = dict.fromkeys(t for t in labelled[0] if all(t in m for m in methods.values()))
    chosen = list(common if topics is None else dict.fromkeys(topics))
    if not chosen:
        raise ValueError("There is no topic to judge. Label the same topics with every method.")
    for topic in chosen:
        if topic not in common:
            raise ValueError(f"Not every method has labelled topic {topic!r}. Leave it out.")
    return [topic.item() if isinstance(topic, np.generic) else topic for topic in chosen]


def _offers(
    name: str, labels: Mapping[TopicId, Any], topics: Sequence[TopicId], shown: int
) -> dict[TopicId, tuple[str, ...]]:
    """Return the labels that a method puts before the judges."""
    if not isinstance(shown, int) or shown < 1:
        raise ValueError(f"shown is {shown!r}. Pass a whole number of labels, such as 1 or 5.")
    if isinstance(labels, TopicLabels):
        labels = {entry.id: (entry.text, *entry.alternatives) for entry in labels.entries}
    offers = {
        topic: (labels[topic],) if isinstance(labels[topic], str) else tuple(labels[topic][:shown])
        for topic in topics
    }
    if (most := max(map(len, offers.values()))) < shown:
        raise ValueError(
            f"{name!r} has at most {most} labels for a topic, and the study shows {shown}. "
            f"Label with alternatives={shown}."
        )
    return offers


def _quotes(entries: Iterable[Entry]) -> Cell:
    """A quote favours the label that it was chosen for, so take one from every method."""
    firsts = {(q.document, q.text) for entry in entries for q in entry.evidence.quotes[:1]}
    return tuple(" ".join(text.split()) for _, text in sorted(firsts))
