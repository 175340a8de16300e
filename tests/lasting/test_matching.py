"""Carrying labels between hand-made topics, whose right answers are known."""

import json
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topiclabel_plugins import LabelWarning, TopicLabels, Topics, label_clusters
from topiclabel_plugins.labels.changes import Changes
from topiclabel_plugins.labels.fingerprints import fingerprints
from topiclabel_plugins.labels.keeping import inherit
from topiclabel_plugins.labels.records import Entry

THEMES = "abcdefgh"
VOCAB = [f"{theme}{number}" for theme in THEMES for number in range(12)]
quick = settings(derandomize=True, deadline=None, max_examples=60)


def topics(*mixes):
    """A topic for each string, with an equal part for each theme that it names."""
    phi = [[mix.count(word[0]) / (1 + int(word[1:])) for word in VOCAB] for mix in mixes]
    return fingerprints(Topics(phi, VOCAB).fitted())


def named(*mixes, by_person=True):
    return TopicLabels(
        Entry(topic, mixes[topic].upper(), by_person, fingerprint=sketch)
        for topic, sketch in topics(*mixes).items()
    )


def carry(labels, *mixes):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = inherit(None, topics(*mixes), keep=labels, overwrite=False)
    assert [w.category for w in caught] == [LabelWarning] * bool(result.unplaced)
    texts = {topic: entry.text for topic, entry in result.kept.items()}
    return texts, [entry.text for entry in result.unplaced], result.changes


def test_unchanged_topics_report_no_change_even_if_some_are_twins_or_empty():
    assert carry(named("a", "a", "b"), "a", "a", "b") == ({0: "A", 1: "A", 2: "B"}, [], None)
    labels = named("a", "").rename({1: "Empty"})
    assert carry(labels, "a", "")[0] == {0: "A", 1: "Empty"}


def test_every_kind_of_change_is_told():
    kept, unplaced, changes = carry(named("a", "bc", "d", "e", "f"), "g", "de", "b", "c", "a")
    assert kept == {4: "A"}
    assert sorted(unplaced) == ["BC", "D", "E", "F"]
    assert (changes.matched, changes.split, changes.merged) == ({0: 4}, {1: (2, 3)}, {1: (2, 3)})
    assert (changes.appeared, changes.vanished) == ((0,), (4,))
    assert repr(changes) == (
        "1 matched (0 → 4); 1 split (1 → 2 + 3); 1 merged (2 + 3 → 1); "
        "1 appeared (0); 1 vanished (4)"
    )


def test_only_a_persons_label_follows_its_topic_into_a_merger():
    ours = named("a", "b", "c", by_person=False)
    assert carry(ours, "c", "ab")[:2] == ({0: "C"}, [])
    assert carry(ours.rename({0: "Mine"}), "c", "ab")[:2] == ({0: "C", 1: "Mine"}, [])
    assert carry(ours.rename({0: "Same", 1: "Same"}), "c", "ab")[:2] == ({0: "C", 1: "Same"}, [])


def test_the_main_part_of_a_merger_keeps_its_name():
    kept, unplaced, changes = carry(named("a", "b", "c"), "c", "aab")
    assert (kept, unplaced, changes.merged) == ({0: "C", 1: "A"}, ["B"], {1: (0, 1)})


def test_a_label_returns_when_its_topic_does():
    with pytest.warns(LabelWarning, match="'B'"):
        first = inherit(None, topics("c", "a"), keep=named("a", "b"), overwrite=False)
    labels = TopicLabels(first.kept.values(), unplaced=first.unplaced)
    assert carry(labels, "b", "c", "a")[:2] == ({0: "B", 2: "A"}, [])


def test_a_plain_dict_goes_by_id():
    assert carry({np.int64(1): "One", "0": "Zero"}, "a", "b")[0] == {1: "One", 0: "Zero"}
    with pytest.raises(ValueError, match="topic 7, which this model does not have"):
        carry({7: "Seven"}, "a", "b")
    with pytest.raises(TypeError, match=r"load_labels\(path\)"):
        carry("labels.json", "a", "b")


@quick
@given(st.permutations(THEMES), st.integers(1, 8), st.booleans())
def test_labels_follow_any_renumbering(order, count, by_person):
    kept, unplaced, _ = carry(named(*THEMES, by_person=by_person), *order[:count])
    assert kept == {topic: theme.upper() for topic, theme in enumerate(order[:count])}
    assert sorted(unplaced) == sorted(theme.upper() for theme in order[count:] if by_person)


mixes = st.lists(st.text(THEMES, min_size=1, max_size=3), min_size=1, max_size=6, unique=True)


@quick
@given(mixes, mixes)
def test_a_persons_label_is_never_lost_doubled_or_put_on_a_stranger(old, new):
    kept, unplaced, changes = carry(named(*old), *new)
    assert sorted([*kept.values(), *unplaced]) == sorted(mix.upper() for mix in old)
    assert all(set(text.lower()) & set(new[topic]) for topic, text in kept.items())
    if changes:
        assert all(kept[after] == old[before].upper() for before, after in changes.matched.items())
        assert Changes.from_json(json.loads(json.dumps(changes.to_json()))) == changes


def test_changes_add_up():
    first = Changes(((0, 0), (1, 0), (2, 1)), vanished=(3,))
    second = Changes(((0, 5),), appeared=(6,), vanished=(1,))
    assert first.then(second) == Changes(((0, 5), (1, 5)), appeared=(6,), vanished=(2, 3))


def test_changes_with_tuples_for_ids_come_back_from_json():
    changes = Changes(((("a", 1), "b"),))
    assert Changes.from_json(json.loads(json.dumps(changes.to_json()))) == changes
    with pytest.raises(ValueError, match="damaged"):
        Changes.from_json({"links": [[0]], "appeared": [], "vanished": []})


def test_the_same_positions_in_other_texts_are_other_clusters():
    texts = ["The space shuttle flew."] * 3 + ["An exchange rate fell."] * 3
    groups = [0, 0, 0, 1, 1, 1]
    old = label_clusters(texts, groups).rename({0: "Space"})
    assert label_clusters(texts[::-1], groups, keep=old)[1] == "Space"


def test_clusters_whose_texts_changed_places_are_not_carried_by_position():
    texts = [f"{theme}x {theme}y {theme}z" for theme in THEMES for _ in range(3)]
    groups = [group for group in range(8) for _ in range(3)]
    old = label_clusters(texts, groups).rename({0: "First"})
    assert label_clusters(texts[3:6] + texts[:3] + texts[6:], groups, keep=old)[1] == "First"
