import base64
import re
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from topiclabel_adapters.base import Clustering, Fitted
from topiclabel_plugins import Topics
from topiclabel_plugins.labels.fingerprints import fingerprints, from_code, to_code
from topiclabel_plugins.labels.matching import similarity
from topiclabel_plugins.labels.records import Fingerprint

quick = settings(derandomize=True, deadline=None, max_examples=40)


def sketch(*words):
    return Fingerprint(words, (1.0,) * len(words))


def literal_words(phi, vocab, row):
    heaviest = sorted((w for w in range(len(vocab)) if phi[row, w]), key=lambda w: -phi[row, w])
    scores = {
        w: phi[row, w] * max(0.01, np.log(phi[row, w] / phi[:, w].mean())) for w in heaviest[:150]
    }
    return tuple(vocab[w] for w in sorted(scores, key=lambda w: -scores[w])[:40])


@pytest.mark.parametrize("width", [30, 700, 5000])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_words_are_those_of_the_literal_formula(width, form):
    phi = np.random.default_rng(width).dirichlet(np.full(width, 0.3), size=4)
    vocab = [f"w{i}" for i in range(width)]
    found = fingerprints(Topics(form(phi), vocab).fitted())
    assert [found[row].words for row in range(4)] == [
        literal_words(phi, vocab, r) for r in range(4)
    ]


def test_a_word_of_every_topic_does_not_lead():
    topics = Topics([[9, 2, 0], [9, 0, 2]], ["the", "tax", "orbit"])
    assert [found.words[0] for found in fingerprints(topics.fitted()).values()] == ["tax", "orbit"]


def test_an_empty_topic_has_a_fingerprint_that_is_not_blank():
    empty = fingerprints(Topics([[0, 0], [1, 1]], ["a", "b"]).fitted())[0]
    assert empty.words == ()
    assert to_code(empty)


def test_no_run_of_a_documents_words_is_kept():
    clause = "这是一个很长的句子里面有病人的姓名和地址"
    found = fingerprints(Topics([[2, 1], [0, 1]], ["john smith has cancer", clause]).fitted())
    assert found[0].words[:4] == ("cancer", "has", "john", "smith")
    assert found[1].words == (clause[:8],)


def test_a_clusters_digest_does_not_depend_on_where_its_words_came_from():
    clustering = Clustering(np.array([0, 1, -1, 0]), keywords=[["tax"], ["orbit"]])
    bare = fingerprints(Fitted((5, 6), clustering=clustering))
    full = fingerprints(Fitted((5, 6), ["tax", "orbit"], np.eye(2), clustering=clustering))
    assert bare[5].digest == full[5].digest != full[6].digest
    assert (full[5].members, full[5].size) == ((0, 3), 2)


@quick
@given(
    st.lists(st.tuples(st.text(), st.floats(0, 1)), min_size=1),
    st.none() | st.integers(0, 2**32),
    st.lists(st.integers(0, 10**7)),
    st.booleans(),
)
def test_codes_come_back_whole_and_are_plain_text(pairs, digest, members, pool):
    words, weights = zip(*pairs, strict=True)
    fingerprint = Fingerprint(words, weights, digest, tuple(members), len(members), pool)
    code = to_code(fingerprint)
    assert re.fullmatch(r"[a-z][A-Za-z0-9+/]+", code)
    assert from_code(f" {code[:9]}\n{code[9:]} ") == fingerprint


def test_a_code_that_is_cut_or_changed_is_refused():
    code = to_code(sketch("tax", "budget", "deficit"))
    cut = [code[:end] for end in range(1, len(code))]
    changed = [code[:i] + "AB"[code[i] == "A"] + code[i + 1 :] for i in range(len(code) - 3)]
    for damaged in [*cut, *changed, code + "AAAA", code.lower(), "é", 3.5]:
        with pytest.raises(ValueError, match="damaged"):
            from_code(damaged)


@pytest.mark.parametrize(
    "content",
    [b"3", b'[["a"],[],0,[],0,0]', b'[["a"],[NaN],0,[],0,0]', b"[[],[],0,[-1],0,0]", b" " * 10**7],
    ids=["number", "uneven", "nan", "negative", "huge"],
)
def test_a_code_that_holds_something_else_is_refused(content):
    with pytest.raises(ValueError, match="damaged"):
        from_code("fp1" + base64.b64encode(zlib.compress(content)).decode())


@pytest.mark.parametrize(
    ("written", "prepared"),
    [
        (("monetary", "policy", "taxes", "rates"), ("monetari", "polici", "tax", "rate")),
        (("Élection", "New York"), ("election", "new_york")),
    ],
)
def test_prepared_words_are_like_written_ones(written, prepared):
    assert similarity(
        [sketch(*written)], [sketch(*prepared), sketch("orbit")]
    ).toarray().tolist() == [[pytest.approx(1), 0]]
