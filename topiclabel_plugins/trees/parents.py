"""Naming a tree's parents, from the bottom up.

A layer of parents is labelled as if it were a flat model: each parent is one topic that has its
children's texts and the words that they share, and the other topics stand beside them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Fitted, TopicId
from topiclabel_plugins.common.arrays import largest, normalised, pairs
from topiclabel_plugins.labelling import Plan, label_scene
from topiclabel_plugins.labels.records import Entry
from topiclabel_plugins.methods.key_phrases import KeyPhrases
from topiclabel_plugins.scenes.record import Scene
from topiclabel_plugins.trees.covering import Covering
from topiclabel_plugins.trees.shapes import Tree, layers

_WORDS = 1000  # of each topic, which go into its parents


def label_parents(
    scene: Scene,
    plan: Plan,
    tree: Tree,
    leaves: Sequence[Entry],
    kept: Mapping[TopicId, Entry],
) -> list[Entry]:
    """Return an entry for each parent. Those in ``kept`` keep their labels."""
    scene = scene.sample
    assert scene.fitted.phi is not None
    words = largest(scene.fitted.phi, _WORDS)
    under = {topic: [position] for position, topic in enumerate(scene.ids)}
    named = {entry.id: entry for entry in (*leaves, *kept.values())}
    # Other methods and a user's own candidates need not give phrases that the texts share.
    covering = None
    if isinstance(plan.method, KeyPhrases) and plan.source is None:
        covering = Covering(plan.method, scene, tree, under, named)
        plan = replace(plan, method=covering)

    for layer in layers(tree):
        for parent in layer:
            family = (under.get(node, ()) for node in (parent, *tree[parent]))
            under[parent] = sorted(set().union(*family))
        merged = _layer_scene(scene, words, {parent: under[parent] for parent in layer})
        entries = label_scene(
            merged,
            plan,
            topics=range(len(layer)),
            kept={parent: kept[parent] for parent in layer if parent in kept},
            others={node: entry.text for node, entry in named.items()},
        )
        if covering is not None:
            entries = covering.judged(merged, entries, plan.quotes)
        named.update((entry.id, entry) for entry in entries)
        scene.progress.advance("Naming parents", len(layer), len(tree))
    return [named[parent] for parent in tree]


def _layer_scene(
    scene: Scene, words: sparse.csr_array, parents: Mapping[TopicId, Sequence[int]]
) -> Scene:
    """Return a scene whose topics are the parents, and then the topics under none of them."""
    taken = set().union(*parents.values())
    groups = {**parents, **{t: [p] for p, t in enumerate(scene.ids) if p not in taken}}
    rows = np.repeat(np.arange(len(groups)), [len(group) for group in groups.values()])
    columns = np.concatenate(list(groups.values()))
    shape = len(groups), len(scene.ids)
    # A topic with two parents gives half of its texts to each.
    theta = scene.theta @ normalised(pairs(columns, rows, shape[::-1]))

    weights = np.sqrt(scene.shares[columns]) + 1e-3
    # A parent that is a topic itself already holds the words that its children share.
    position = {topic: p for p, topic in enumerate(scene.ids)}
    own = np.array([position.get(node, -1) for node in groups])[rows] == columns
    weights[own] = np.bincount(rows, weights)[rows[own]]
    # Averaging square roots favours a word of several topics over one topic's top word.
    phi = normalised((pairs(rows, columns, shape, weights) @ words.sqrt()).power(2))

    return scene.with_topics(
        fitted=Fitted(
            tuple(groups),
            scene.fitted.vocab,
            phi,
            fixed_labels={t: text for t, text in scene.fitted.fixed_labels.items() if t in groups},
            encoder=scene.fitted.encoder,
        ),
        phi=normalised(sparse.csr_array(scene.tie.vocabulary.to_units(phi))),
        mix=lambda part, _: theta[np.searchsorted(scene.rows, part.rows)],
    )
