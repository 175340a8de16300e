import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from labels_by_hand import edit, entry, rows_of, write_rows
from scipy.stats import rankdata

from topiclabel_plugins import TopicLabels
from topiclabel_plugins.evaluation import (
    reviewer_agreement,
    score_study,
    write_ranking_study,
    write_rating_study,
)
from topiclabel_plugins.evaluation.agreement import krippendorff_alpha
from topiclabel_plugins.evaluation.study_scores import _points


def labelled(prefix, topics=12):
    return TopicLabels(
        entry(topic, f"{prefix}{topic}", others=[f"{prefix}{topic}.{n}" for n in range(4)])
        for topic in range(topics)
    )


METHODS = {"first-order": labelled("A"), "cbow": labelled("B"), "top-words": labelled("C")}


def filled(path, name, marks):
    """A judge's copy, sorted by label, in which each label's first letter decides its mark."""
    title, header, *rows = rows_of(path)
    for row in rows:
        row[-2] = marks.get(row[-3][0], "")
    return write_rows(path.with_stem(name), [title, header, *sorted(rows, key=lambda r: r[-3])])


@pytest.fixture(params=[".csv", ".xlsx"])
def path(request, tmp_path):
    return tmp_path / f"study{request.param}"


def test_agreement(path):
    paths = {name: path.with_stem(name) for name in "abc"}
    for sheet in paths.values():
        labelled("A", 4).save(sheet)
    edit(paths["a"], 0, "your label", "Space  flight")
    edit(paths["b"], 0, "label", "space flight.")
    edit(paths["a"], 1, "label", "Mine")
    write_rows(paths["c"], [row for row in rows_of(paths["c"]) if str(row[0]) != "0"])

    result = reviewer_agreement(paths)
    assert result.agreed == {0: "Space  flight", 2: "A2", 3: "A3"}
    assert result.disputed == {1: {"a": "Mine", "b": "A1", "c": "A1"}}
    assert result.share == 0.75
    assert result.pairs == {("a", "b"): 0.75, ("a", "c"): 2 / 3, ("b", "c"): 1}
    assert result.alpha == pytest.approx(1 - 10 * 1 / (3 * 8))
    assert "3 of 4" in repr(result)
    assert reviewer_agreement(paths.values()).agreed == result.agreed


def test_agreement_refuses_what_it_cannot_compare():
    with pytest.raises(ValueError, match="different fits"):
        reviewer_agreement([labelled("A"), TopicLabels([entry(0, "A0", "other words")])])
    with pytest.raises(ValueError, match="two or more"):
        reviewer_agreement([labelled("A")])
    with pytest.raises(ValueError, match="given 2 times"):
        reviewer_agreement(["a.csv", "a.csv"])
    with pytest.raises(TypeError, match="a list"):
        reviewer_agreement("a.csv")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(0, 3), max_size=4), max_size=6))
def test_alpha_is_that_of_the_coincidence_matrix(units):
    pairs = [(a, b, 1 / (len(u) - 1)) for u in units for a, b in itertools.permutations(u, 2)]
    values = [value for unit in units if len(unit) > 1 for value in unit]
    expected = sum((a - b) ** 2 for a, b in itertools.permutations(values, 2))
    observed = sum(weight * (a - b) ** 2 for a, b, weight in pairs)
    literal = pytest.approx(1 - (len(values) - 1) * observed / expected) if expected else None
    assert krippendorff_alpha(units) == literal


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 5), min_size=2, max_size=6))
def test_points_are_n_minus_k_with_ties_shared(ranks):
    assert list(_points(dict(enumerate(ranks))).values()) == list(len(ranks) - rankdata(ranks))


@pytest.mark.parametrize("shown", [1, 5])
def test_a_ranking_is_blind_shuffled_and_scored(path, shown):
    key = write_ranking_study(METHODS, path, shown=shown)
    rows = rows_of(path)[2:]
    assert not any(name in str(rows) for name in METHODS)
    assert {row[-3][0] for row in rows[::3]} == set("ABC")
    assert {len(row[-3].replace(" | ", "\n").split("\n")) for row in rows} == {shown}
    assert len({(row[1], row[2]) for row in rows[:3]}) == 1

    # The paper's example: one is clearly better, and the other two are hard to tell apart.
    first = filled(path, "first", {"A": 1, "B": 2, "C": 2})
    assert score_study(key, first).means == {"first-order": 2, "cbow": 0.5, "top-words": 0.5}
    scores = score_study(key, [first, filled(path, "second", {"A": 2, "B": 3, "C": 1})])
    assert list(scores.means.items()) == [("first-order", 1.5), ("top-words", 1.25), ("cbow", 0.25)]
    assert (scores.judges, len(scores.by_topic)) == (2, 12)
    assert scores.alpha == pytest.approx(krippendorff_alpha([[2, 1], [0.5, 0], [0.5, 2]] * 12))


def test_a_rating_shows_the_same_label_once(path):
    methods = {**METHODS, "person": {0: "A0", 1: "D1"}}
    key = write_rating_study(methods, path, reference={0: "Gold"})
    _, header, *rows = rows_of(path)
    assert (header[2], rows[0][2], len(rows)) == ("reference label", "Gold", 7)
    scores = score_study(key, filled(path, "judge", {"A": 3, "B": 0, "C": "1,0", "D": 2}))
    assert scores.means == {"first-order": 3, "person": 2.5, "top-words": 1, "cbow": 0}


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ({"A": 4, "B": 1, "C": 1}, "row 3 .*'4' is no rating"),
        ({"A": 1, "B": 1}, "partly judged.*row 27 has no rating"),
        ({}, "not been filled in"),
    ],
)
def test_bad_answers(path, marks, message):
    key = write_rating_study(METHODS, path)
    with pytest.raises(ValueError, match=message):
        score_study(key, filled(path, "judge", marks))


def test_a_skipped_topic_is_left_out(path):
    key = write_rating_study(METHODS, path, topics=[3, 5])
    sheet = filled(path, "judge", {"A": 3, "B": 0, "C": 1})
    write_rows(sheet, [row for row in rows_of(sheet) if str(row[0]) != "3"])
    assert list(score_study(key, sheet).by_topic) == [5]


def test_answers_are_never_wiped_or_scored_with_another_key(path):
    key = write_ranking_study(METHODS, path)
    answers = filled(path, "study", {"A": 1, "B": 2, "C": 3}).read_bytes()
    assert write_ranking_study(METHODS, path) == key
    with pytest.raises(FileExistsError):
        write_ranking_study(METHODS, path, seed=1)
    assert path.read_bytes() == answers
    other = write_ranking_study(METHODS, path.with_stem("other"), seed=1)
    with pytest.raises(ValueError, match="not in the key"):
        score_study(other, path)
    other.write_text(json.dumps({"items": 1}))
    with pytest.raises(ValueError, match="not a study's key"):
        score_study(other, path)


def test_a_study_that_cannot_be_made(path):
    with pytest.raises(ValueError, match="alternatives=9"):
        write_ranking_study(METHODS, path, shown=9)
    with pytest.raises(ValueError, match="two or more"):
        write_ranking_study({"one": labelled("A")}, path)
    with pytest.raises(ValueError, match="topic 99"):
        write_rating_study(METHODS, path, topics=[99])
    assert not any(path.parent.iterdir())
