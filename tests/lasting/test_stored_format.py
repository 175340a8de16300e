"""A record written in format 1 must always be read as it was meant."""

import json
from pathlib import Path

import numpy as np
import pytest
from bertopic_models import unfitted

from topiclabel_plugins import LabelWarning, read_labels

SAMPLE = Path(__file__).with_name("record_format_1.json")
GROUPS = np.repeat([0, 1, 2], [5, 4, 3])
TEXTS = [["Budget deficit.", "Space shuttle.", "Wheat harvest."][group] for group in GROUPS]


def fitted():
    return unfitted("k-means", topics=3).fit(TEXTS, np.eye(3)[GROUPS])


def test_a_record_in_format_1():
    sample, model = json.loads(SAMPLE.read_text("utf-8")), fitted()
    model.delete_topics([2])
    model.custom_labels_ = sample["custom_labels"]
    model.topic_aspects_["topiclabel"] = {int(t): cell for t, cell in sample["aspect"].items()}
    with pytest.warns(LabelWarning):
        labels = read_labels(model)
    assert labels.to_dict() == {-1: "Outliers", 0: "Taxes", 1: "Space shuttle"}
    assert [entry.by_person for entry in labels.entries] == [False, True, False]
    assert [entry.text for entry in labels.unplaced] == ["Farming"]
    assert labels.changes.vanished == (2,)
