"""Holding a parent's label to the test that it speaks for all of its children."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.arrays import dense, ratio
from topiclabel_plugins.candidates.given import locate
from topiclabel_plugins.corpus.spelling import sentence_case, spell_word
from topiclabel_plugins.labels.records import Choice, Entry
from topiclabel_plugins.methods.base import Method, Ranking, Request
from topiclabel_plugins.scene import Scene
from topiclabel_plugins.trees.shapes import Tree

PARTIAL = "no shared theme: the label names only the largest of the topics below"

# A phrase speaks for a topic if this share of its texts hold it, and if that is so many times the
# share outside the parent.
_LEAST_RATE, _LEAST_LIFT = 0.12, 2.0
_MOST_STRANDS, _MOST_WORDS = 3, 6

Strand = tuple[str, float]  # A label, and the share of the corpus that it speaks for.


class Covering:
    """A method that keeps the phrases which a parent's children share, or else joins their labels.

    ``under`` (each node's topics, by position) and ``names`` fill up as the tree is climbed.
    """

    distinct = True

    def __init__(
        self,
        method: Method,
        scene: Scene,
        tree: Tree,
        under: Mapping[TopicId, set[int]],
        names: Mapping[TopicId, str],
    ) -> None:
        self.name = method.name
        self._method, self._scene, self._tree = method, scene, tree
        self._under, self._names = under, names
        self._sizes = scene.members.sum(axis=0)
        self._joined: dict[tuple[TopicId, str], Sequence[Strand]] = {}

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each parent."""
        rankings = self._method.rank(replace(request, count=max(request.count, 15)))
        texts = list(dict.fromkeys(c.text for r in rankings.values() for c in r.choices))
        row = {text: row for row, text in enumerate(texts)}
        held = locate(self._scene, texts).documents @ self._scene.members if texts else None
        offers = {topic: list(self._joins(request.scene.ids[topic])) for topic in request.topics}
        inner = self._within_sentence({s for o in offers.values() for j in o for s, _ in j})
        result = {}
        for topic in request.topics:
            parent, choices = request.scene.ids[topic], rankings[topic].choices
            shared = [c for c in choices if self._covers(parent, dense(held[[row[c.text]]])[0])]
            floor, joined = min((choice.score for choice in choices), default=0.0), []
            for place, strands in enumerate(offers[topic], 1):
                text = self._join([inner[text] for text, _ in strands])
                self._joined[parent, text] = strands
                joined.append(Choice(text, floor - place))
            # If nothing fits, the least bad is still wanted.
            for choice in choices if not shared + joined else ():
                self._joined[parent, choice.text] = [(choice.text, 0.0)]
            result[topic] = Ranking(shared + joined or choices)
        return result

    def judged(self, entry: Entry) -> Entry:
        """Mark a joined label as weak if its strands speak for less than half of the parent."""
        strands = self._joined.get((entry.id, entry.text))
        if strands is None or 2 * sum(share for _, share in strands) >= self._share(entry.id):
            return entry
        return replace(entry, evidence=replace(entry.evidence, reason=PARTIAL))

    def _covers(self, parent: TopicId, held: np.ndarray) -> bool:
        """Say whether a phrase, held by so many of each topic's texts, speaks for the parent."""
        inside = sorted(self._under[parent])
        sizes, shares = self._sizes, self._scene.shares
        outside = float(ratio(held.sum() - held[inside].sum(), sizes.sum() - sizes[inside].sum()))
        least = max(_LEAST_RATE, _LEAST_LIFT * outside)
        if len(inside) == len(held):  # There is no outside, and filler is in every topic.
            least = 3 * _LEAST_RATE
        speaks = ratio(held, sizes) >= least
        families = [sorted(self._under[child]) for child in self._tree[parent]]
        weights = np.array([np.sqrt(shares[family].sum()) for family in families])
        covered = [held[family].sum() >= least * sizes[family].sum() for family in families]
        return bool(
            weights @ covered >= 0.75 * weights.sum()
            and shares[inside] @ speaks[inside] >= 0.6 * shares[inside].sum()
        )

    def _share(self, node: TopicId) -> float:
        return float(self._scene.shares[sorted(self._under[node])].sum())

    def _strands(self, node: TopicId) -> Sequence[Strand]:
        name = self._names[node]
        if (node, name) in self._joined:
            return self._joined[node, name]
        return [(name.split(self._scene.language.conjunction)[0], self._share(node))]

    def _joins(self, parent: TopicId) -> Iterator[Sequence[Strand]]:
        """Yield sets of the children's strands: from the most children first, then the widest."""
        owners: dict[Strand, TopicId] = {}
        for child in self._tree[parent]:
            for strand in self._strands(child):
                if strand[0] not in (text for text, _ in owners):
                    owners[strand] = child
        widest = sorted(owners, key=lambda strand: -strand[1])[:8]
        sets = [
            strands
            for size in range(2, _MOST_STRANDS + 1)
            for strands in combinations(widest, size)
            if len({owners[strand] for strand in strands}) > 1
        ]

        def merit(strands: Sequence[Strand]) -> tuple[int, int, float]:
            words = 1 + sum(len(text.split()) for text, _ in strands)
            children = len({owners[strand] for strand in strands})
            return max(words - _MOST_WORDS, 0), -children, -sum(share for _, share in strands)

        yield from sorted(sets, key=merit)[:6]

    def _join(self, parts: Sequence[str]) -> str:
        conjunction = self._scene.language.conjunction
        comma = ", " if conjunction.startswith(" ") else "、"
        return sentence_case(comma.join(parts[:-1]) + conjunction + parts[-1])

    def _within_sentence(self, labels: set[str]) -> dict[str, str]:
        """Return labels without their opening capital, unless the texts write them with one."""
        scene, ordered = self._scene, sorted(labels)
        if not ordered:
            return {}
        found, inner = replace(locate(scene, ordered), names={}), {}
        for number, label in enumerate(ordered):
            word = scene.corpus.word_index.get(label.split()[0].lower())
            if found.counts[number]:
                written = found.phrase(number)
            else:
                written = label if word is None else spell_word(scene.analysis, word)
            lower = written[:1].islower() and not label[1:2].isupper()
            inner[label] = label[0].lower() + label[1:] if lower else label
        return inner
