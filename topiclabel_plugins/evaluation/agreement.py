"""Where several people's reviews of the same topics agree."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, variance
from typing import TypeAlias

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.labels.files import load_labels
from topiclabel_plugins.labels.records import Entry
from topiclabel_plugins.labels.topic_labels import TopicLabels

Review: TypeAlias = str | os.PathLike[str] | TopicLabels


@dataclass(frozen=True, repr=False)
class Agreement:
    """How far some people agree, on the topics that at least two of them have.

    Attributes
    ----------
    labels : dict
        For each topic, each person's label.
    agreed : dict
        The label of each topic on which all agree.
    disputed : dict
        The part of ``labels`` on which they do not.
    pairs : dict
        For each two people with topics in common, the share of those that they label alike.
    alpha : float or None
        Krippendorff's alpha for the choice between keeping and replacing the method's label: 1 is
        full agreement, 0 is chance. None if every choice was the same, or there was none to make.
    """

    labels: dict[TopicId, dict[str, str]]
    agreed: dict[TopicId, str]
    disputed: dict[TopicId, dict[str, str]]
    pairs: dict[tuple[str, str], float]
    alpha: float | None

    @property
    def share(self) -> float:
        """The share of the topics on which all agree."""
        return len(self.agreed) / len(self.labels)

    def __repr__(self) -> str:
        lines = [
            f"All agree on {len(self.agreed)} of {len(self.labels)} topics ({self.share:.0%})."
        ]
        if self.alpha is not None:
            lines.append(f"Krippendorff's alpha for keeping or replacing a label: {self.alpha:.2f}")
        for topic, labels in self.disputed.items():
            views = "; ".join(f"{person}: {text!r}" for person, text in labels.items())
            lines.append(f"Topic {topic}: {views}")
        return "\n".join(lines)


def reviewer_agreement(sheets: Iterable[Review] | Mapping[str, Review]) -> Agreement:
    """Compare several people's labels for the same topics.

    Case, spacing and a final full stop make no difference. A label that a person left as it was
    counts as their choice; a row that they deleted does not.

    Parameters
    ----------
    sheets : list, or dict from a person's name
        Two or more label files or ``TopicLabels``, all made for one fit of one model.

    Examples
    --------
    >>> labels = TopicLabels([Entry(0, "Tax"), Entry(1, "Shuttle")])
    >>> reviewer_agreement({"first": labels, "second": labels.rename({1: "Space"})})
    All agree on 1 of 2 topics (50%).
    Topic 1: first: 'Shuttle'; second: 'Space'
    """
    topics: dict[TopicId, dict[str, Entry]] = {}
    for person, review in _named(sheets).items():
        for entry in (review if isinstance(review, TopicLabels) else load_labels(review)).entries:
            topics.setdefault(entry.id, {})[person] = entry
    topics = {topic: views for topic, views in topics.items() if len(views) > 1}
    if not topics:
        raise ValueError("No topic is in two of the sheets. Pass two or more copies of one sheet.")

    labels, agreed, disputed, replaced = {}, {}, {}, []
    alike: dict[tuple[str, str], list[bool]] = {}
    for topic, views in topics.items():
        require_one_topic(views)
        labels[topic] = {person: entry.text for person, entry in views.items()}
        forms = {person: _form(entry.text) for person, entry in views.items()}
        if len(set(forms.values())) == 1:
            agreed[topic] = next(iter(labels[topic].values()))
        else:
            disputed[topic] = labels[topic]
        for one, other in combinations(forms, 2):
            alike.setdefault((one, other), []).append(forms[one] == forms[other])
        replaced.append(
            [forms[who] != _form(e.ranked[0].text) for who, e in views.items() if e.ranked]
        )
    pairs = {pair: fmean(matches) for pair, matches in alike.items()}
    return Agreement(labels, agreed, disputed, pairs, krippendorff_alpha(replaced))


def krippendorff_alpha(units: Iterable[Sequence[float]]) -> float | None:
    """Return alpha with the interval metric, which for two values is also the nominal one.

    Each unit lists the values that it was given. The result is None where alpha is undefined.
    """
    pairable = [[float(value) for value in unit] for unit in units if len(unit) > 1]
    values = [value for unit in pairable for value in unit]
    if len(set(values)) < 2:
        return None
    within = sum(len(unit) * variance(unit) for unit in pairable) / len(values)
    return 1 - within / variance(values)


def require_one_topic(views: Mapping[str, Entry]) -> None:
    """Refuse entries that share an id but were made for different topics."""
    known = {name: entry for name, entry in views.items() if entry.fingerprint.words}
    for (one, first), (other, second) in combinations(known.items(), 2):
        # Weights may differ in their last digits, and the last words with them.
        words = set(first.fingerprint.words), set(second.fingerprint.words)
        if len(words[0] & words[1]) < 0.9 * min(map(len, words)):
            raise ValueError(
                f"Topic {first.id!r} of {one} is not topic {first.id!r} of {other}: they come from "
                "different fits. Carry each to one model with label_topics(model, texts, keep=...)."
            )


def _named(sheets: Iterable[Review] | Mapping[str, Review]) -> Mapping[str, Review]:
    if isinstance(sheets, str | os.PathLike | TopicLabels):
        raise TypeError("Agreement needs two or more sheets. Pass a list with one for each person.")
    if isinstance(sheets, Mapping):
        return sheets
    named = [
        (f"reviewer {place}" if isinstance(sheet, TopicLabels) else os.fspath(sheet), sheet)
        for place, sheet in enumerate(sheets, 1)
    ]
    require_once(name for name, _ in named)
    return dict(named)


def require_once(paths: Iterable[str]) -> None:
    """Refuse a list that would count one person twice."""
    for path, count in Counter(paths).items():
        if count > 1:
            raise ValueError(f"{path} is given {count} times. Give each person's sheet once.")


def _form(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")
