"""Damaged files either load as sound labels or get a ValueError.

For a long run: FUZZ_CASES=20000 pytest tests/files/test_fuzz.py
"""

import base64
import io
import json
import os
import random
import re
import zipfile
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from labels_by_hand import entry, sample

from topiclabel_plugins import TopicLabels, load_labels
from topiclabel_plugins.labels.json_record import to_record
from topiclabel_plugins.labels.tree import TopicTree

CASES = int(os.environ.get("FUZZ_CASES", "100"))
VALUES = [None, True, -1, 0, 2, 10**400, 1e308, float("nan"), "", " ", "nan", "\ud800", "x" * 999]
VALUES += [[], [[]], [1, 2], [[0, 0]], [None], {}, {"date": "x"}, {"\ud800": 1}, {"text": "A"}]
SCRAPS = [*(bytes([byte]) for byte in b"\0\r\n\t\",;|'=<>&\xff\xc3"), b"\xef\xbb\xbf", b"\xff\xfe"]
SCRAPS += [b"9" * 5000, b"topic", b"label", b"\n\n", b"1e999", b"-1", b'<c t="e"><f/></c>']

pytestmark = pytest.mark.filterwarnings("ignore::topiclabel_plugins.LabelWarning")


def scrambled_bytes(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        # Most of a sheet is fingerprints, so aim for the punctuation half of the time.
        marks = [found.end() for found in re.finditer(rb'[,"\n<>=]', data)] or [0]
        at = rng.choice([rng.choice(marks), rng.randrange(len(data) + 1)])
        other = rng.randrange(len(data) + 1)
        insert = rng.choice([b"", rng.choice(SCRAPS), rng.randbytes(2), data[other : other + 60]])
        data = data[:at] + insert + data[at + rng.choice([0, 0, 1, 3, 40, 9999]) :]
    return data


def scrambled_record(record, rng):
    node = record
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key] and rng.random() < 0.85):
            break
        node = node[key]
    if rng.random() < 0.2:
        del node[key]
    else:
        node[key] = rng.choice(VALUES)
    return json.dumps(record).encode()


def json_values(data, rng):
    return scrambled_record(json.loads(data), rng)


def row_code(data, rng):
    code = rng.choice(re.findall(rb"tl1:([\w+/=]+)", data))
    inner = json_values(zlib.decompress(base64.b64decode(code)), rng)
    return data.replace(code, base64.b64encode(zlib.compress(inner)))


def workbook_part(data, rng):
    source, result = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    victim = rng.choice([*source.namelist(), *["xl/worksheets/sheet1.xml"] * 9])
    with zipfile.ZipFile(result, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, scrambled_bytes(part, rng) if name == victim else part)
    return result.getvalue()


@pytest.mark.parametrize(
    ("name", "scramble"),
    [
        ("a.json", scrambled_bytes),
        ("a.json", json_values),
        ("tree.json", json_values),
        ("a.csv", scrambled_bytes),
        ("a.csv", row_code),
        ("a.xlsx", scrambled_bytes),
        ("a.xlsx", workbook_part),
    ],
)
def test_damaged_files(tmp_path, name, scramble):
    path, again = tmp_path / name, tmp_path / "again.json"
    tree = TopicTree([entry(5, "All")], children={5: [0, 1]}, leaves=sample())
    (tree if name == "tree.json" else sample()).save(path)
    whole, refused = path.read_bytes(), 0
    for seed in range(CASES):
        path.write_bytes(scramble(whole, random.Random(seed)))
        try:
            labels = load_labels(path)
        except ValueError as error:
            assert name in str(error), seed
            refused += 1
            continue
        assert str(labels) and labels.to_markdown() and len(labels.to_frame()) == len(labels)
        labels.save(again, overwrite=True)
        assert to_record(load_labels(again)) == to_record(labels), seed
    assert 0 < refused < CASES


TEXTS = st.text(
    st.characters(codec="utf-8") | st.sampled_from("=+-@'\",;\t\n 1/?"), min_size=1
).filter(str.strip)


@settings(derandomize=True, deadline=None, max_examples=CASES // 2)
@given(
    st.dictionaries(st.integers() | TEXTS, TEXTS, min_size=1, max_size=3),
    st.sampled_from([".json", ".csv", ".xlsx"]),
)
def test_any_label_comes_back_as_it_was(tmp_path_factory, texts, suffix):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    TopicLabels(entry(t, text, "a b") for t, text in texts.items()).save(path, overwrite=True)
    loaded = load_labels(path)
    assert loaded == texts
    assert not any(entry.by_person for entry in loaded.entries)
