"""Run after `pip install . gensim pytest`. gensim is only there for its news stories."""

import pickle
from pathlib import Path

from gensim.test.utils import datapath
from tiny_plsa import PLSA

from topiclabel_plugins import label_topics
from topiclabel_plugins.testing import check_adapter, check_method

TEXTS = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()[:100]


def fit():
    return PLSA(topics=5).fit(TEXTS)


def test_the_adapter_keeps_the_contract():
    check_adapter(fit, TEXTS, reload=lambda model: pickle.loads(pickle.dumps(model)))


def test_the_method_keeps_the_contract():
    check_method("lift")


def test_they_work_together():
    model = fit()
    labels = label_topics(model, TEXTS, method="lift")
    assert model.topic_labels == labels.to_dict()
    assert labels.provenance.method == "lift"
