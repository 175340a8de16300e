"""Holding a parent's label to the test that it speaks for all of its children."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import log
from statistics import median

import numpy as np

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.candidates.given import locate
from topiclabel_plugins.common.arrays import dense, ratio
from topiclabel_plugins.corpus.spelling import sentence_case, spell_word
from topiclabel_plugins.evidence.coverage import gather
from topiclabel_plugins.labels.records import Choice, Entry
from topiclabel_plugins.methods.base import Method, Ranking, Request
from topiclabel_plugins.scenes.label_keys import Key, label_keys
from topiclabel_plugins.scenes.record import Scene
from topiclabel_plugins.trees.shapes import Tree

PARTIAL = "no shared theme: the label speaks for less than half of what is below it"

# A phrase speaks for a topic if this share of its texts hold it, and if that is so many times the
# share outside the parent.
_LEAST_RATE, _LEAST_LIFT = 0.12, 2.0
# A shared phrase that scores further below the best, or a usual label, is filler such as "Use".
_WIDEST_GAP = 1.5
_MOST_STRANDS, _MOST_WORDS = 3, 6


@dataclass(frozen=True)
class _Strand:
    """A label from below, the share of the corpus that it speaks for, and how well it does."""

    text: str
    share: float
    worth: float


class Covering:
    """A method that keeps the phrases which a parent's children share, or else joins their labels.

    ``under`` (each node's topics, by position) and ``named`` fill up as the tree is climbed.
    """

    distinct = True

    def __init__(
        self,
        method: Method,
        scene: Scene,
        tree: Tree,
        under: Mapping[TopicId, Sequence[int]],
        named: Mapping[TopicId, Entry],
    ) -> None:
        self.name = method.name
        self._method, self._scene, self._tree = method, scene, tree
        self._under, self._named = under, named
        self._sizes = scene.members.sum(axis=0)
        self._conjunction = scene.language.conjunction
        self._usual: float | None = None
        self._joined: dict[tuple[TopicId, str], Sequence[_Strand]] = {}

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each parent."""
        # The first layer also ranks the topics beside it, to learn what a good label scores.
        asked = range(len(request.scene.ids)) if self._usual is None else request.topics
        found = self._method.rank(replace(request, topics=asked, count=max(request.count, 10)))
        if self._usual is None:
            self._usual = median([r.choices[0].score for r in found.values() if r.choices] or [0])
        rankings = {topic: found[topic] for topic in request.topics}
        parents = {topic: request.scene.ids[topic] for topic in request.topics}
        children = [child for parent in parents.values() for child in self._tree[parent]]
        below = sorted({strand.text for child in children for strand in self._strands(child)})
        phrases = sorted({choice.text for r in rankings.values() for choice in r.choices})
        keys = label_keys(self._scene, [*below, *phrases, *(self._named[c].text for c in children)])
        counts = dense(locate(self._scene, phrases).documents @ self._scene.members)
        held, inner = dict(zip(phrases, counts, strict=True)), self._within_sentence(below)

        result = {}
        for topic, parent in parents.items():
            offered = rankings[topic].choices
            choices = self._shared(parent, offered, held, keys)
            floor = min((choice.score for choice in (*offered, *choices)), default=0.0)
            fallbacks: dict[str, Sequence[_Strand]] = {
                self._join([inner[strand.text] for strand in strands]): strands
                for strands in self._joins(parent, keys)
            }
            # All of those may be taken, and the least bad label is still wanted.
            rest = [c.text for c in offered if all(c.text != kept.text for kept in choices)]
            for text in sorted(rest, key=lambda text: not self._weakest_rate(parent, held[text])):
                covers = self._weakest_rate(parent, held[text]) > 0
                share = self._share(parent) * covers
                fallbacks.setdefault(text, [_Strand(text, share, share / 100)])
            for place, (text, strands) in enumerate(fallbacks.items(), 1):
                choices.append(Choice(text, floor - place))
                self._joined[parent, text] = strands
            result[topic] = Ranking(choices)
        return result

    def judged(self, layer: Scene, entries: Sequence[Entry], quotes: bool) -> list[Entry]:
        """Give joined labels the evidence of their strands, and mark the partial ones as weak."""
        joins = {p: self._joined.get((e.id, e.text), ()) for p, e in enumerate(entries)}
        # Evidence is gathered for each part of a label that the conjunction sets off.
        texts = {p: self._conjunction.join(s.text for s in own) for p, own in joins.items() if own}
        result = list(entries)
        for position, found in gather(layer, texts, quotes).items():
            entry = entries[position]
            share = sum(strand.share for strand in joins[position])
            reason = None if 2 * share >= self._share(entry.id) else PARTIAL
            evidence = replace(found, runner_up=entry.evidence.runner_up, reason=reason)
            result[position] = replace(entry, evidence=evidence)
        return result

    def _shared(
        self,
        parent: TopicId,
        offered: Sequence[Choice],
        held: Mapping[str, np.ndarray],
        keys: Mapping[str, Key],
    ) -> list[Choice]:
        """Keep the good phrases that cover the children, and favour those that do so evenly."""
        children = [keys[self._named[child].text] for child in self._tree[parent]]
        best = max((choice.score for choice in offered), default=0.0)
        # A phrase for the whole collection sets no topic apart, so it never scores as theirs do.
        if len(self._under[parent]) < len(self._sizes):
            best = max(best, self._usual or 0)
        kept = []
        for choice in offered:
            # "Spoken language" cannot stand over "Languages".
            is_narrower = any(key <= keys[choice.text] for key in children)
            is_in_all = all(keys[choice.text] < key for key in children)
            if is_narrower or (best - choice.score > _WIDEST_GAP and not is_in_all):
                continue
            if rate := self._weakest_rate(parent, held[choice.text]):
                kept.append(Choice(choice.text, round(choice.score + log(rate) / 2, 4)))
        return sorted(kept, key=lambda choice: -choice.score)

    def _weakest_rate(self, parent: TopicId, held: np.ndarray) -> float:
        """Return the lowest share of a child's texts that hold a phrase, or 0 if it fails to cover.

        ``held`` is how many of each topic's texts hold it.
        """
        inside, sizes, shares = self._under[parent], self._sizes, self._scene.shares
        outside = float(ratio(held.sum() - held[inside].sum(), sizes.sum() - sizes[inside].sum()))
        least = max(_LEAST_RATE, _LEAST_LIFT * outside)
        if len(inside) == len(held):  # There is no outside to tell filler by.
            least = 3 * _LEAST_RATE
        families = [self._under[child] for child in self._tree[parent]]
        rates = np.array([ratio(held[family].sum(), sizes[family].sum()) for family in families])
        weights = np.sqrt([shares[family].sum() for family in families])
        most_children = weights @ (rates >= least) >= 0.75 * weights.sum()
        reached = ratio(held[inside], sizes[inside]) >= least
        most_topics = shares[inside] @ reached >= 0.6 * shares[inside].sum()
        return max(float(rates.min()), 0.01) if most_children and most_topics else 0.0

    def _share(self, node: TopicId) -> float:
        return float(self._scene.shares[self._under[node]].sum())

    def _strands(self, node: TopicId) -> Sequence[_Strand]:
        entry, share = self._named[node], self._share(node)
        if (node, entry.text) in self._joined:
            return self._joined[node, entry.text]
        # The largest topics are often the vaguest, and then few of their texts hold their label.
        fit = 1.0 if entry.by_person or not entry.evidence.coverage else entry.evidence.coverage
        worth = share * fit * (0.01 if entry.evidence.weak else 1)
        return [_Strand(entry.text.split(self._conjunction)[0], share, worth)]

    def _joins(self, parent: TopicId, keys: Mapping[str, Key]) -> Sequence[Sequence[_Strand]]:
        """List ways to join the children's strands: short, from most children, then the best."""
        owners = {s: child for child in self._tree[parent] for s in self._strands(child)}
        ranked = sorted(owners, key=lambda strand: -strand.worth)
        # Each of the main children gets a say, however good another's strands are.
        firsts = list({owners[strand]: strand for strand in reversed(ranked)}.values())
        chosen = {*ranked[:6], *sorted(firsts, key=ranked.index)[:_MOST_STRANDS]}
        pool = [strand for strand in ranked if strand in chosen and strand.worth]

        def merit(strands: Sequence[_Strand]) -> tuple[int, int, int, float]:
            words = 1 + sum(len(strand.text.split()) for strand in strands)
            repeats = sum(bool(keys[a.text] & keys[b.text]) for a, b in combinations(strands, 2))
            children = len({owners[strand] for strand in strands})
            return max(words - _MOST_WORDS, 0), repeats, -children, -sum(s.worth for s in strands)

        joins = [
            strands
            for size in range(2, _MOST_STRANDS + 1)
            for strands in combinations(pool, size)
            if len({owners[s] for s in strands}) > 1
            and len({keys[s.text] for s in strands}) == size
        ]
        return sorted(joins, key=merit)[:6]

    def _join(self, parts: Sequence[str]) -> str:
        comma = ", " if self._conjunction.startswith(" ") else "、"
        return sentence_case(comma.join(parts[:-1]) + self._conjunction + parts[-1])

    def _within_sentence(self, labels: Iterable[str]) -> dict[str, str]:
        """Return labels without their opening capital, unless the texts write them with one."""
        scene, labels = self._scene, list(labels)
        found, inner = replace(locate(scene, labels), names={}), {}
        for number, label in enumerate(labels):
            word = scene.corpus.word_index.get(label.split()[0].lower())
            if found.counts[number]:
                written = found.phrase(number)
            else:
                written = label if word is None else spell_word(scene.analysis, word)
            lower = written[:1].islower() and not label[1:2].isupper()
            inner[label] = label[0].lower() + label[1:] if lower else label
        return inner
