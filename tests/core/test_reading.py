import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import sparse

from topiclabel_plugins.common import limits
from topiclabel_plugins.corpus import chunks, record, writer
from topiclabel_plugins.corpus.reading import as_bags, read_texts
from topiclabel_plugins.corpus.tokens import Cutter, is_word


def pieces(text, cutter=None):
    corpus = read_texts([text], cutter=cutter)
    return [corpus.forms[token >> 1] for token in corpus.tokens[:-1]]


@pytest.mark.parametrize(
    "word",
    ["C++", "C#", "COVID-19", "U.S.", "R&D", "Node.js", ".NET", "don't", "don’t", "हिन्दी", "3.5"],
)
def test_a_word_stays_whole(word):
    assert pieces(f"about ({word}), then") == ["about", "(", word, ")", ",", "then"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Alzheimer’s disease", ["Alzheimer", "’s", "disease"]),
        ("l'analyse", ["l'", "analyse"]),
        ("R&amp;D", ["R&D"]),
        ("it ended.Then", ["it", "ended", ".", "Then"]),
        ("Title\n\nBody\nwraps", ["Title", "¶", "Body", "wraps"]),
    ],
)
def test_pieces(text, expected):
    assert pieces(text) == expected


@pytest.mark.parametrize(
    "junk",
    [
        "https://example.org/a-b?c=d",
        "www.example.org",
        "me@example.org",
        "#Tag",
        "@name",
        '<a href="x y">',
    ],
)
def test_markup_and_addresses_are_one_piece_and_no_word(junk):
    (piece,) = pieces(junk)
    assert not is_word(piece.lower())


def test_unspaced_text_is_cut_by_the_longest_known_term():
    cutter = Cutter(lambda: ["机器", "机器学习", "算法"])
    assert pieces("机器学习的算法。", cutter) == ["机器学习", "的", "算法", "。"]


def test_a_tokenizer_that_drops_words_loses_no_text():
    assert pieces("机器学习的算法", Cutter(tokenizer=lambda _: ["学习", "算法"])) == [
        "机",
        "器",
        "学习",
        "的",
        "算法",
    ]


@given(
    st.lists(
        st.text(
            st.characters(exclude_characters="<&¶\u200b\ufeff", exclude_categories=["Cc", "Cs"])
            | st.just("\t")
        ),
        max_size=5,
    )
)
@example(["\x1f a \x1f", "", "가나 다。"])
def test_texts_come_back_as_written(texts):
    corpus = read_texts(texts)
    assert [corpus.text(d) for d in range(len(corpus))] == [" ".join(t.split()) for t in texts]


@given(
    st.lists(st.lists(st.text(), max_size=4), max_size=5)
    | st.lists(st.text("\0<a>&;¶_ \n"), max_size=5)
)
def test_no_content_changes_the_number_of_texts(texts):
    assert len(read_texts(texts)) == len(texts)


@given(st.lists(st.lists(st.text("aé\0", min_size=1, max_size=40)), max_size=4))
def test_chunks_are_numbered_as_a_dictionary_would(batches):
    numbers, literal = chunks.ChunkNumbers(), {}
    for batch in batches:
        known = len(literal)
        expected = [literal.setdefault(chunk, len(literal)) for chunk in batch * 2]
        found, new = numbers.read("\n ".join(batch * 2))
        assert (found.tolist(), new) == (expected, list(literal)[known:])


def test_small_batches_and_a_spill_to_disk_change_nothing(texts, monkeypatch):
    whole = read_texts(texts)
    monkeypatch.setattr(chunks, "_SLOT_BITS", 4)
    monkeypatch.setattr(writer, "_BATCH", 700)
    monkeypatch.setattr(writer, "_REMEMBERED_CHARACTERS", 5000)
    monkeypatch.setattr(writer, "_TOKENS_IN_MEMORY", 10_000)
    monkeypatch.setattr(record, "PART_SIZE", 5000)
    parted = read_texts(iter(texts))
    assert isinstance(parted.tokens, np.memmap)
    assert parted.forms == whole.forms
    assert np.array_equal(parted.tokens, whole.tokens)
    assert np.array_equal(
        parted.word_counts, np.bincount(whole.word_ids, minlength=len(whole.words))
    )


@pytest.mark.parametrize(
    "wrap", [list, iter, tuple, pd.Series, pl.Series, lambda t: pd.Series(t, dtype="string")]
)
def test_collections_with_missing_texts(wrap):
    corpus = read_texts(wrap(["a cat", None, "", "dog"]))
    assert [corpus.text(d) for d in range(len(corpus))] == ["a cat", "", "", "dog"]


def test_joined_tokens_are_taken_apart():
    assert read_texts([["new_york", "stock exchange"]]).text(0) == "new york stock exchange"


def test_bags_and_matrices_agree():
    vocab = ["tax", "new_york"]
    from_bags = read_texts([[(0, 2), (1, 0.3)], []], vocab)
    from_matrix = read_texts(sparse.csr_matrix([[2, 0.3], [0, 0]]), vocab)
    assert from_bags.text(0) == from_matrix.text(0) == "tax tax new york"
    assert len(from_bags) == len(from_matrix) == 2


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("one text", "one string"),
        (pd.DataFrame({"body": ["a"]}), "column of texts; it has: body"),
        ({"a", "b"}, "model's order"),
        ([b"bytes"], "Decode"),
        ([{"text": "a"}], r"texts\[0\] is a dict"),
        (["a", ["b"]], "another form"),
        ([[1, 2]], "pairs"),
        ([[(7, 1)]], "word id 7"),
        (np.ones((2, 3)), "3 columns"),
        (5, "Pass a list"),
    ],
)
def test_bad_texts(bad, message):
    with pytest.raises((TypeError, ValueError), match=message):
        read_texts(bad, ["only"])


def test_a_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "characters in one text", (5, "Split it."))
    with pytest.raises(ValueError, match="the limit is 5"):
        read_texts(["too long"])


def test_a_table_of_counts_is_read_by_its_column_names():
    bags = as_bags(pd.DataFrame({"b": [1], "a": [2]}), ["a", "b"], "corpus")
    assert bags.toarray().tolist() == [[2, 1]]
