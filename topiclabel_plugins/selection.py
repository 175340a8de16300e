"""Choosing one label for each topic from the methods' rankings."""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.spelling import sentence_case
from topiclabel_plugins.corpus.word_classes import Tag, classify
from topiclabel_plugins.labels.records import Choice
from topiclabel_plugins.methods.base import Ranking
from topiclabel_plugins.scenes.label_keys import Key, label_keys
from topiclabel_plugins.scenes.record import Scene

NO_THEME = "no theme: no phrase stands for this topic"
EMPTY = "no theme: the topic has no words"
NEAR_COPY = "near-copy of another topic, which has taken its labels"


def select(
    scene: Scene,
    rankings: Mapping[int, Ranking],
    standing: Iterable[str],
    distinct: bool,
    size: int,
) -> dict[int, Ranking]:
    """Return ``size`` labels for each topic, the chosen one first."""
    rankings = {
        t: replace(r, choices=[c for c in r.choices if c.text.strip()]) for t, r in rankings.items()
    }
    rankings = {t: r if r.choices else _top_word(scene, t, r.reason) for t, r in rankings.items()}
    if not distinct:
        return {
            topic: Ranking(_varied(ranking.choices, size, str.lower, str.__eq__), ranking.reason)
            for topic, ranking in rankings.items()
        }
    standing = list(standing)
    offered = [choice.text for ranking in rankings.values() for choice in ranking.choices]
    keys = label_keys(scene, [*standing, *offered])
    taken = {keys[text] for text in standing}
    chosen: dict[int, Choice] = {}
    # The topic that scores a contested label highest gets it, and the other tries its next.
    queue = [(-ranking.choices[0].score, topic, 0) for topic, ranking in rankings.items()]
    heapq.heapify(queue)
    while queue:
        _, topic, place = heapq.heappop(queue)
        choices = rankings[topic].choices
        if keys[choices[place].text] not in taken:
            chosen[topic] = choices[place]
            taken.add(keys[choices[place].text])
        elif place + 1 < len(choices):
            heapq.heappush(queue, (-choices[place + 1].score, topic, place + 1))

    result = {}
    for topic, ranking in rankings.items():
        if topic in chosen:
            free = [choice for choice in ranking.choices if keys[choice.text] not in taken]
            others = _varied([chosen[topic], *free], size, keys.__getitem__, frozenset.issubset)
            result[topic] = Ranking(others, ranking.reason)
        else:
            first = _qualified(scene, topic, ranking.choices[0], taken)
            result[topic] = Ranking([first], ranking.reason or NEAR_COPY)
    return result


def _telling_words(scene: Scene, topic: int) -> list[str]:
    """Return a topic's top words, without those that go with any subject unless that is all."""
    words = [word for word, _ in scene.top_words(topic, 30) if word.strip()]
    classes = classify([word.lower() for word in words], scene.language)
    idle = english.VAGUE_WORDS | english.TITLES
    return [
        w
        for w, tag in zip(words, classes, strict=True)
        if tag >= Tag.VERB and w.lower() not in idle
    ] or words


def _top_word(scene: Scene, topic: int, reason: str | None) -> Ranking:
    if not (content := _telling_words(scene, topic)):
        return Ranking([Choice("Empty topic", 0.0)], EMPTY)
    choices = [Choice(sentence_case(word), -100.0 - rank) for rank, word in enumerate(content[:10])]
    return Ranking(choices, reason or NO_THEME)


def _varied(choices: Sequence[Choice], size: int, key: Callable, repeats: Callable) -> list[Choice]:
    """Keep the first choices that each add something to those before them."""
    kept: list[Choice] = []
    for choice in choices:
        if len(kept) < size and not any(repeats(key(choice.text), key(k.text)) for k in kept):
            kept.append(choice)
    return kept


def _qualified(scene: Scene, topic: int, choice: Choice, taken: set[Key]) -> Choice:
    """Tell a topic from its twin by one of its words or, failing that, by a number."""
    words = [
        word for word in _telling_words(scene, topic) if word.lower() not in choice.text.lower()
    ]
    for qualifier in chain(words, count(2)):
        text = f"{choice.text} ({qualifier})"
        if (key := label_keys(scene, [text])[text]) not in taken:
            taken.add(key)
            break
    return Choice(text, choice.score)
