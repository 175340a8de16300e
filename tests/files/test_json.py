import datetime
import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from labels_by_hand import entry, persons, sample

from topiclabel_plugins import TopicLabels, load_labels
from topiclabel_plugins.labels import files
from topiclabel_plugins.labels.atomic import write_atomically
from topiclabel_plugins.labels.json_record import to_record
from topiclabel_plugins.labels.records import Choice, Provenance
from topiclabel_plugins.labels.tree import TopicTree

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.json"


def whole(labels):
    return labels.entries, labels.unplaced, labels.provenance, labels.changes


def test_the_whole_record_comes_back(path):
    sample().save(path)
    assert whole(load_labels(str(path))) == whole(sample())


def test_the_stored_sample_reads():
    assert whole(load_labels(SAMPLES / "version-1.json")) == whole(sample())


@pytest.mark.parametrize("suffix", [".json", ".csv", ".xlsx"])
def test_ids_keep_their_types(tmp_path, suffix):
    ids = [3, "3", "007", "-x", "", " a ", 2.5, None, True, ("a", (1, 2)), 10**30, "9/11"]
    ids += [datetime.date(2020, 1, 2), pd.Timestamp("2020-01-02 03:04")]
    TopicLabels(entry(topic, "A") for topic in ids).save(tmp_path / f"a{suffix}")
    assert list(load_labels(tmp_path / f"a{suffix}")) == ids


def test_an_id_that_cannot_be_stored_writes_nothing(path):
    with pytest.raises(TypeError, match="cannot be stored"):
        TopicLabels([entry(frozenset({1}), "A")]).save(path)
    assert not any(path.parent.iterdir())


def test_numpy_numbers_infinities_and_half_an_emoji_make_strict_json(path):
    ranked = (Choice(np.str_("A \ud83d"), np.float32(0.5)), Choice("B", -np.inf))
    odd = entry(np.int64(1), "A \ud83d", ranked=ranked, share=np.float64(0.5))
    TopicLabels([odd], Provenance(settings={"only": [np.int8(1)]})).save(path)
    json.loads(path.read_text("utf-8"), parse_constant=pytest.fail)
    (loaded,) = load_labels(path).entries
    assert (loaded.id, loaded.text, loaded.by_person, loaded.share) == (1, "A ?", False, 0.5)
    assert loaded.ranked == (Choice("A ?", 0.5), Choice("B", -np.inf))


def test_a_tree_comes_back_and_its_leaves_are_protected(path):
    parents = [entry(("a", 1), "All"), entry(6, "Some")]
    children = {("a", 1): (6, 2), 6: (0, 1)}
    TopicTree(parents, children=children, leaves=sample()).save(path)
    tree = load_labels(path)
    assert (tree.entries, dict(tree.children)) == (tuple(parents), children)
    assert whole(tree.leaves) == whole(sample())
    with pytest.raises(FileExistsError, match="Cafés"):
        TopicLabels(parents).save(path)


@pytest.mark.parametrize("children", [[[5]], [[77]], []])
def test_a_broken_tree_is_refused(path, children):
    record = to_record(TopicTree([entry(5, "All")], children={5: [0]}, leaves=sample()))
    record["tree"]["children"] = children
    path.write_text(json.dumps(record))
    with pytest.raises(ValueError, match="damaged"):
        load_labels(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_label_changed_in_an_editor_is_a_persons(path, encoding):
    record = to_record(sample())
    record["entries"][1]["text"] = "Économie"
    path.write_text(json.dumps(record, ensure_ascii=False), encoding)
    assert load_labels(path).entries == sample().rename({0: "Économie"}).entries


def test_the_first_accent_may_come_late_in_one_long_line(path):
    labels = TopicLabels([*(entry(n, "Plain") for n in range(600)), entry(600, "Café")])
    path.write_text(json.dumps(to_record(labels), ensure_ascii=False), "utf-8")
    assert load_labels(path).entries == labels.entries


def altered(**fields):
    record = to_record(sample())
    record["entries"][1].update(fields)
    return json.dumps(record)


def test_half_an_emoji_in_a_file_can_be_shown(path):
    path.write_text(altered(text="Rocket \ud83d"))
    assert load_labels(path).to_frame().label[1] == "Rocket ?"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cut off"),
        (altered()[:500], "cut off"),
        ("[" * 100_000, "not JSON"),
        ('{"0": "Tax"}', "not a label file"),
        ("[1]", "not a label file"),
        (json.dumps({**to_record(sample()), "format_version": 2}), "newer.*upgrade"),
        (json.dumps({**to_record(sample()), "format_version": "1"}), "version is missing"),
        (json.dumps({**to_record(sample()), "changes": {"links": 1}}), "damaged"),
        (altered(text=5), "topic 0: Expected `str`"),
        (altered(text=" "), "empty label"),
        (altered(id=1), "Topic 1 has two labels"),
        (altered(id={"a": 1}), "not a topic id"),
        (altered(share="nan"), "no number"),
        (altered(fingerprint={"words": ["a"]}), "impossible fingerprint"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_fault_and_is_not_replaced(path, text, cause):
    path.write_text(text)
    with pytest.raises(ValueError, match=f"labels.json.*{cause}"):
        load_labels(path)
    if text:
        with pytest.raises(FileExistsError, match="overwrite=True"):
            sample().save(path)
        assert path.read_text() == text
    sample().save(path, overwrite=bool(text))
    assert load_labels(path) == sample()


def test_wrong_names(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file"):
        load_labels(tmp_path / "a.json")
    with pytest.raises(ValueError, match=r"End it in \.json"):
        sample().save(tmp_path / "a.pkl")
    with pytest.raises(FileNotFoundError, match="no folder"):
        sample().save(tmp_path / "a" / "b.json")


def test_a_file_past_the_limit_is_refused_unread(path):
    with path.open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(ValueError, match="may take 256 MB"):
        load_labels(path)


def test_nothing_is_saved_that_could_not_be_loaded(path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 100)
    with pytest.raises(ValueError, match="may take"):
        sample().save(path)
    assert not path.exists()


@pytest.mark.parametrize("suffix", [".json", ".csv", ".xlsx"])
def test_a_persons_label_is_replaced_only_on_request(tmp_path, suffix):
    path = tmp_path / f"labels{suffix}"
    plain = TopicLabels([entry(0, "Tax"), entry(1, "Space")])
    plain.save(path)
    plain.rename({0: "Mine"}).save(path)
    before = path.read_bytes()
    for other in (plain, plain.rename({0: "Yours"}), plain.rename({1: "Mine"})):
        with pytest.raises(FileExistsError, match=r"'Mine' \(topic 0\).*keep=load_labels"):
            other.save(path)
    assert path.read_bytes() == before

    mine = entry(5, "Taxes", "levy duty").renamed("Mine")
    TopicLabels([mine]).save(path)  # After a refit, it may be on another topic, or on none.
    TopicLabels([replace(mine, text="Levy", by_person=False)], unplaced=[mine]).save(path)
    with pytest.raises(FileExistsError):
        plain.save(path)
    plain.save(path, overwrite=True)
    assert persons(load_labels(path)) == {}


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_an_interrupted_write_leaves_the_old_file_and_no_other(path, monkeypatch, fault):
    def fail(_):
        raise fault

    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(fault)):
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_a_write_follows_a_link_and_keeps_permissions(path):
    path.touch(0o600)
    link = path.with_name("link.json")
    link.symlink_to(path)
    write_atomically(link, b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )
