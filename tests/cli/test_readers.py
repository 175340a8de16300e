import gzip
import json
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest
from labels_by_hand import write_rows
from scipy import sparse

from topiclabel_plugins.cli.texts import Reading, open_texts
from topiclabel_plugins.cli.weights import read_weights

TEXTS = [
    "The café raised its prices, and nobody came; it closed.",
    'She said "no" to the budget',
    "",
    "Größere Städte wachsen, kleinere schrumpfen",
]
FRAME = pd.DataFrame({"id": [1, 2, 3, 4], "title": list("ABCD"), "story": TEXTS})
WORDS = ["topic", "label", "word", "2020", "NA"]
PHI = np.array([[0.5, 0.25, 0.125, 0.125, 0], [0, 0.125, 0.125, 0.25, 0.5]])


def read(path, column=None, has_header=True, encoding=None):
    with ExitStack() as scratch:
        texts = open_texts(path, Reading(column, has_header, encoding, print), scratch)
        return [text.content or "" for text in texts if not text.is_blank]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", ["", "Exported stories\r\n\r\n"])
def test_tables_as_excel_saves_them(tmp_path, title, separator, encoding):
    text = title + FRAME.to_csv(sep=separator, lineterminator="\r\n") + "\r\n"
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert read(tmp_path / "a.csv") == TEXTS


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.xlsx", lambda path: FRAME.to_excel(path, startrow=2, startcol=1)),
        ("a.parquet", lambda path: FRAME.to_parquet(path, row_group_size=3)),
        ("a.jsonl", lambda path: FRAME.to_json(path, orient="records", lines=True)),
        ("a.jsonl.gz", lambda path: FRAME.to_json(path, orient="records", lines=True)),
        ("a.json", lambda path: FRAME.to_json(path, orient="records", indent=2)),
        ("c.jsonl", lambda path: FRAME.to_json(path, orient="records")),
        ("b.jsonl", lambda path: path.write_text("\n\n".join(map(json.dumps, TEXTS)))),
        ("a.tsv.gz", lambda path: FRAME.to_csv(path, sep="\t")),
    ],
)
def test_each_form(tmp_path, name, write):
    write(tmp_path / name)
    assert read(tmp_path / name) == TEXTS


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "Text\nOne, two\nThree; four, five\n", ["One, two", "Three; four, five"]),
        ("a.csv", "Reviews\nid,review\n1,Good value\n", ["Good value"]),
        ("a.csv", "type,said\ncomment,It was all far too dear\n", ["It was all far too dear"]),
        ("a.csv", 'id,text\n1,"One\n\ntwo"\n2\n', ["One\n\ntwo", ""]),
        (
            "a.csv",
            "link,said\nhttps://example.org/a/long/path,Far too dear a meal\n",
            ["Far too dear a meal"],
        ),
        ("a.tsv", 'id\ttext\n1\t"No" was the answer\n', ['"No" was the answer']),
        ("a.txt", "One\u2028line\x0c\r\n\r\nTwo\rThree", ["One\u2028line\x0c", "Two", "Three"]),
        ("a.jsonl", '{"text": ["a", "b"]}\n{"text": null}\n{"text": 12}', [["a", "b"], "", "12"]),
    ],
)
def test_awkward_files(tmp_path, name, text, expected):
    (tmp_path / name).write_bytes(text.encode())
    assert read(tmp_path / name) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late_and_a_text_may_be_long(tmp_path, encoding):
    texts = ["plain words " * 30_000, TEXTS[0]]
    write_rows(tmp_path / "a.csv", [["text"], *zip(texts)], encoding)
    assert read(tmp_path / "a.csv") == texts


def test_the_user_can_settle_what_is_ambiguous(tmp_path):
    path = write_rows(tmp_path / "a.csv", [["liked", "disliked"], TEXTS[:2]], "cp850")
    with pytest.raises(ValueError, match=r"'liked', 'disliked'.*--column"):
        read(path)
    with pytest.raises(ValueError, match="no columns named 'text'"):
        read(path, "text")
    assert read(path, "Liked", encoding="cp850") == TEXTS[:1]
    assert read(path, "2", encoding="cp850") == TEXTS[1:2]

    write_rows(path, enumerate(TEXTS))
    with pytest.raises(ValueError, match=r"header or a document.*--no-header"):
        read(path)
    assert read(path, has_header=False) == TEXTS


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"", "no texts"),
        ("a.csv", b"id,text\n1,One\n2,Two, three\n", "Row 3"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "b', "Line 2"),
        ("a.parquet", b"PAR1", "cannot be read as Parquet"),
        ("a.txt.gz", gzip.compress(b"words")[:-5], "cut off"),
        ("a.jsonl.gz", gzip.compress(b'{"text": "a"}\n{"te'), r"Line 2 .*a\.jsonl\.gz"),
        ("a.docx", b"PK", "Cannot read .docx"),
    ],
)
def test_bad_texts(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ValueError, match=message):
        read(tmp_path / name)


WIDE = pd.DataFrame(PHI, index=[1, 2], columns=WORDS)
LONG = WIDE.rename_axis(index="topic", columns="term").stack().rename("beta").reset_index()


def mallet_counts():
    lines = (
        " ".join([str(n), word, *(f"{t + 1}:{8 * p:.0f}" for t, p in enumerate(PHI[:, n]) if p)])
        for n, word in enumerate(WORDS)
    )
    return "\n".join(lines)


@pytest.mark.parametrize(
    "text",
    [
        WIDE.to_csv(),
        WIDE.to_csv(sep=";", decimal=","),
        WIDE.to_csv(sep="\t", index_label=False),
        WIDE.to_csv(index_label="Topic"),
        "Word weights\n\n" + WIDE.to_csv(),
        WIDE.T.add_prefix("V").to_csv(),
        WIDE.T.add_prefix("Topic ").to_csv(index_label="word"),
        WIDE.T.to_csv(sep="\t", index_label="term"),
        WIDE.replace(0, np.nan).to_csv(),
        np.log(WIDE + 1e-300).to_csv(),
        WIDE.assign(**{"Topic ID": [1, 2]}).to_csv(index=False),
        WIDE.T.add_prefix("X").rename_axis("term").reset_index().to_csv(),
        LONG.to_csv(sep=";", header=False, index=False),
        LONG.to_csv(),
        LONG.iloc[::-1, ::-1].to_csv(index=False),
        LONG.to_csv(sep="\t", header=False, index=False),
        mallet_counts(),
    ],
    ids=range(17),
)
def test_each_layout_gives_the_same_topics(tmp_path, text):
    (tmp_path / "phi.txt").write_text(text)
    topics = read_weights(tmp_path / "phi.txt")
    assert (topics.topic_ids, sorted(topics.vocab)) == ((1, 2), sorted(WORDS))
    phi = sparse.csr_array(topics.phi).toarray()
    assert np.allclose(phi[:, [topics.vocab.index(word) for word in WORDS]], PHI)


def test_topics_with_no_ids_count_from_0(tmp_path):
    WIDE.to_excel(tmp_path / "phi.xlsx", index=False)
    topics = read_weights(tmp_path / "phi.xlsx")
    assert (topics.topic_ids, topics.vocab, topics.phi.tolist()) == ((0, 1), WORDS, PHI.tolist())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",V1,V2\n1,.5,.5\n2,.1,.9\n", "no words"),
        (",tax,cut\n1,.5,.5\n2,NA,.9\n", "'NA' in row 3"),
        (",tax,cut\n1,.5,.5\n2,.1", "stops short in row 3"),
        (";tax;cut\n1;1,250;3\n", "thousands separator"),
        ("topic,term,beta\n1,tax,.5\n1,tax,.5\n", "more than one weight"),
        ("topic,term,beta\n", "neither"),
        ("topic,term,beta\n1,tax,.5\n,cut,1", "no topic"),
        ("0\ttax\t1.01\n0\tcut", "Line 2"),
    ],
)
def test_bad_weights(tmp_path, text, message):
    (tmp_path / "phi.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_weights(tmp_path / "phi.csv")
