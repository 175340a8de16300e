"""Keeping labels on a BERTopic model.

The labels go in ``custom_labels_``, a list by position that BERTopic never updates. The record goes
in an aspect, the only place for it that the light formats save.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from topiclabel_adapters.base import Stored

OUTLIERS = -1
ASPECT = "topiclabel"
_NUMBERED = re.compile(r"(-?\d+)_(.*)", re.DOTALL)
_WORDS_IN_A_NAME = 4


def topic_ids(model: Any) -> tuple[int, ...]:
    """Return the model's topic ids, in the order of its custom labels."""
    if model.topics_ is None or not model.topic_representations_:
        raise ValueError("This BERTopic model is not fitted. Call model.fit(texts) first.")
    # After partial_fit, topics_ covers only the last batch, which may lack some topics.
    return tuple(sorted(map(int, {*model.topics_, *model.topic_sizes_})))


def keywords_of(model: Any, topic: int) -> list[tuple[str, float]]:
    """Return a topic's keywords and their weights, less the blanks that pad them."""
    pairs = model.topic_representations_.get(topic, ())
    return [(str(word), float(weight)) for word, weight in pairs if word]


def load(model: Any) -> Stored:
    """Return the labels on the model, working out which topics its list was made for."""
    ids = topic_ids(model)
    saved = _saved(model)
    written = dict(saved.get("written", ()))
    record = saved.get("record")
    shown = {topic: text for topic, text in written.items() if text is not None}
    if model.custom_labels_ is None:
        # BERTopic drops the list in merge_models, and users do so to get past delete_topics.
        return Stored(shown, record, later=())

    texts = list(model.custom_labels_)
    # By position, since set_topic_labels copies the old list whatever the topics now are.
    ours = [*written.values(), *[None] * len(texts)]
    names = _Names(model)
    edits = {
        place: str(text)
        for place, text in enumerate(texts)
        if text and text != ours[place] and not names.is_filler(str(text), place)
    }
    old_ids = tuple(written)
    holds_ours = any(text == old for text, old in zip(texts, ours, strict=False))
    if len(texts) == len(old_ids) and (len(texts) != len(ids) or old_ids == ids or holds_ours):
        shown.update({old_ids[place]: text for place, text in edits.items()})
        return Stored(shown, record, later=None if len(texts) == len(ids) else ())

    if len(texts) != len(ids):
        homes = _traced(model, len(texts), ids)
    elif not written and names.are_shuffled(texts, ids):
        homes = [None] * len(texts)
    else:
        homes = list(ids)
    return Stored(shown, record, later=[(homes[place], text) for place, text in edits.items()])


def store(model: Any, labels: Stored) -> None:
    """Replace the custom labels and the record."""
    ids = topic_ids(model)
    texts = None
    if labels.shown:
        names = model.topic_labels_
        texts = [labels.shown.get(topic) or names.get(topic, f"{topic}_") for topic in ids]
    model.custom_labels_, model.topic_aspects_ = texts, _aspects(model, ids, labels)


def note_edits(model: Any) -> None:
    """Note which topics the list is now for, in case they change where nothing is watching."""
    ids, stored = topic_ids(model), load(model)
    if ids == tuple(dict(_saved(model).get("written", ()))) and not stored.later:
        model.topic_aspects_ = _aspects(model, ids, stored)


@contextmanager
def set_aside(model: Any) -> Iterator[None]:
    """Keep the labels and the record out of the way of one of BERTopic's own methods."""
    texts, cells = model.custom_labels_, model.topic_aspects_.get(ASPECT)
    model.custom_labels_, model.topic_aspects_ = None, _aspects(model, (), Stored())
    try:
        yield
    finally:
        model.custom_labels_ = texts
        if cells is not None:
            model.topic_aspects_[ASPECT] = cells


def _aspects(model: Any, ids: Sequence[int], labels: Stored) -> dict[str, Any]:
    aspects = {name: cells for name, cells in model.topic_aspects_.items() if name != ASPECT}
    if labels.record is not None:
        written = [(topic, labels.shown.get(topic)) for topic in ids]
        saved = json.dumps({"written": written, "record": labels.record}, separators=(",", ":"))
        # BERTopic wants (word, score) pairs for every topic, and shows only the word. The record
        # takes the score's place, more than once because delete_topics drops a topic's cell.
        holders = {ids[0], ids[len(ids) // 2], ids[-1]}
        aspects[ASPECT] = {topic: [("record", saved if topic in holders else "")] for topic in ids}
    return aspects


def _saved(model: Any) -> dict[str, Any]:
    cells = model.topic_aspects_.get(ASPECT, {})
    copies = (cells[topic][0][1] for topic in sorted(cells) if cells[topic])
    try:
        return dict(json.loads(next(filter(None, copies), "{}")))
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The aspect {ASPECT!r} of this model is not a record of labels ({error}). "
            f"Rename it, or remove it with: del model.topic_aspects_[{ASPECT!r}]"
        ) from error


def _traced(model: Any, count: int, ids: Sequence[int]) -> list[int | None]:
    """Return the present id of each topic, from when the model last had ``count`` of them.

    The mapper has a row for each first cluster, and a column for its id after each step.
    """
    history = getattr(model.topic_mapper_, "mappings_", ())
    steps = list(zip(*history, strict=False))
    if steps and set(steps[-1]) - {OUTLIERS} == set(ids) - {OUTLIERS}:
        for step in reversed(steps):
            now = dict(zip(step, steps[-1], strict=True))
            if len(now) == count and None not in now:
                homes = [int(now[topic]) for topic in sorted(now)]
                return [
                    home if home in ids and (home == OUTLIERS) == (topic == OUTLIERS) else None
                    for topic, home in zip(sorted(now), homes, strict=True)
                ]
    return [None] * count


class _Names:
    """Tells the names that BERTopic makes up, such as ``3_tax_cut_bill_house``, from a person's."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._names = {topic: str(name) for topic, name in model.topic_labels_.items()}
        self._whole = set(self._names.values())
        self._topics = {_words_of(name): topic for topic, name in self._names.items()}

    def is_filler(self, text: str, place: int) -> bool:
        """Say whether BERTopic made this name, for the present topics or for earlier ones."""
        numbered = _NUMBERED.fullmatch(text)
        if text in self._whole or not numbered:
            return text in self._whole
        topic, words = int(numbered[1]), numbered[2]
        if topic not in (place, place - 1):
            return False
        parts = words.split("_")
        return (
            words in self._topics
            or set(parts) <= {word for word, _ in keywords_of(self._model, topic)}
            or (len(parts) >= _WORDS_IN_A_NAME and (words == words.lower() or not parts[-1]))
        )

    def are_shuffled(self, texts: Sequence[str], ids: Sequence[int]) -> bool:
        """Say whether the made-up names in a list show that it is left from another fit."""
        return any(
            self.is_filler(str(text), place)
            and _words_of(str(text)) != _words_of(self._names.get(topic, ""))
            and self._topics.get(_words_of(str(text)), topic) != topic
            for place, (topic, text) in enumerate(zip(ids, texts, strict=True))
        )


def _words_of(name: str) -> str:
    numbered = _NUMBERED.fullmatch(name)
    return numbered[2] if numbered else name
