"""One contract over every model class, through the public names."""

import io
import json
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import bertopic_models
import joblib
import models
import numpy as np
import pytest

from topiclabel_adapters import gensim as gensim_adapter
from topiclabel_adapters.registry import adapter_for
from topiclabel_plugins import FirstOrder, KeyPhrases, clear_labels, label_topics, read_labels
from topiclabel_plugins.methods.base import Ranking
from topiclabel_plugins.testing import (
    ADAPTER_CHECKS,
    METHOD_CHECKS,
    Host,
    check_adapter,
    check_method,
)

pytestmark = pytest.mark.filterwarnings("error::topiclabel_adapters.notices.LabelWarning")
TEXTS = models.texts()
BERTOPIC = ["bertopic.hdbscan.safetensors", "bertopic.k-means.pickle"]


def save(model, name, path):
    if name.startswith("sklearn"):
        joblib.dump(model, path)
    else:
        model.save(str(path))


def reloaded(name, folder, model):
    if name.startswith("bertopic"):
        return bertopic_models.reloaded(model, folder, name.split(".")[2])
    save(model, name, folder / name)
    return (joblib if name.startswith("sklearn") else type(model)).load(str(folder / name))


def fit(name):
    return bertopic_models.fit(name.split(".")[1]) if name in BERTOPIC else models.fit(name)


def python(code, *arguments):
    paths = os.pathsep.join([str(Path(models.__file__).parent), os.environ.get("PYTHONPATH", "")])
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, "PYTHONPATH": paths}
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", models.ALL + BERTOPIC)
def test_every_class_keeps_the_contract(name, tmp_path):
    check_adapter(partial(fit, name), TEXTS, reload=partial(reloaded, name, tmp_path))


@pytest.mark.parametrize("check", METHOD_CHECKS)
@pytest.mark.parametrize("method", [KeyPhrases(), FirstOrder()], ids=lambda method: method.name)
def test_methods_keep_the_contract(method, check):
    check(method)


def by_value(model):
    """A pickle that does not depend on which strings happen to be one object."""
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.fast = True
    pickler.dump(model)
    return file.getvalue()


@pytest.mark.parametrize("name", models.GENSIM + models.SKLEARN + ["tomotopy.LDAModel"])
def test_labelling_and_clearing_leave_every_byte_as_it_was(name):
    model = fit(name)
    state = model.saves if name.startswith("tomotopy") else partial(by_value, model)
    before = state()
    label_topics(model, TEXTS).documents()
    assert state() != before
    clear_labels(model)
    assert state() == before


@pytest.mark.parametrize("name", ["gensim.LdaModel", "tomotopy.HDPModel", "sklearn.NMF"])
def test_an_edit_of_the_attribute_is_a_persons_label(name, tmp_path):
    model = fit(name)
    labels = label_topics(model, TEXTS)
    assert type(model.topic_labels) is dict and model.topic_labels == labels.to_dict()
    assert {(type(k), type(v)) for k, v in model.topic_labels.items()} == {(int, str)}
    first, second = list(labels)[:2]
    model.topic_labels[first] = "In place"
    model.topic_labels = {**model.topic_labels, second: "Assigned"}
    again = label_topics(reloaded(name, tmp_path, model), TEXTS)
    assert {e.id: e.text for e in again.entries if e.by_person} == {
        first: "In place",
        second: "Assigned",
    }


def test_names_that_a_person_listed_on_the_model_are_kept():
    model = models.fit()
    model.topic_labels = list("ABCDEF")
    assert list(label_topics(model, TEXTS).values()) == list("ABCDEF")
    model.topic_labels = "ABCDEF"
    with pytest.raises(TypeError, match="Make it a dict"):
        read_labels(model)


def test_saved_models_load_where_this_library_is_absent(tmp_path):
    expected = {}
    for name in models.ALL:
        model = fit(name)
        expected[name] = list(
            label_topics(model, TEXTS, only=adapter_for(model).read(model).ids[:2]).values()
        )
        save(model, name, tmp_path / name)
    code = """
import json, sys
sys.modules["topiclabel_plugins"] = sys.modules["topiclabel_adapters"] = None
import gensim.models, joblib, tomotopy
found = {}
for name in sys.argv[2:]:
    host, kind = name.split(".")
    loader = joblib if host == "sklearn" else getattr(gensim.models, kind, None)
    model = (loader or getattr(tomotopy, kind)).load(f"{sys.argv[1]}/{name}")
    labels = model.init_params["topic_labels"] if host == "tomotopy" else model.topic_labels
    found[name] = list(labels.values())
print(json.dumps(found))
"""
    assert json.loads(python(code, tmp_path, *models.ALL)) == expected


def test_no_call_that_kills_tomotopy_can_be_reached():
    code = """
import gc, sys, warnings
import models, tomotopy
import topiclabel_plugins as tl
warnings.simplefilter("ignore")
calls = [tl.label_topics, tl.label_hierarchy, tl.from_tomotopy, tl.read_labels, tl.clear_labels,
         lambda model: tl.write_labels(model, {0: "Mine"})]
refused = 0
for name in models.TOMOTOPY:
    kind = getattr(tomotopy, name.split(".")[1])
    options = {"GDMRModel": {"degrees": [1]}, "PLDAModel": {"latent_topics": 1}}
    empty, untrained = (kind(**options.get(kind.__name__, {})) for _ in range(2))
    untrained.add_doc(["tax", "cut"], *[[0.5]] * (kind is tomotopy.GDMRModel))
    for model in (empty, untrained):
        for call in calls:
            try:
                call(model)
            except ValueError as error:
                refused += "not trained" in str(error)
    if kind.__name__ in ("HPAModel", "PAModel", "HLDAModel", "MGLDAModel", "DTModel"):
        model = models.fit(name)
        results = [call(model) for call in calls]
        del model, results
        gc.collect()
print(refused, {"gensim", "sklearn", "bertopic"} & sys.modules.keys())
"""
    assert python(code).strip() == f"{len(models.TOMOTOPY) * 2 * 6} set()"


@pytest.mark.parametrize(
    ("model", "cure"),
    [
        (object(), r"Topics\(phi, vocab\)"),
        (TEXTS, "the texts second"),
        ("model.bin", "load it with its own library"),
        (dict, "fitted instance"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_an_unknown_object_is_refused_with_a_cure(model, cure):
    with pytest.raises(TypeError, match=cure):
        adapter_for(model)


@pytest.mark.parametrize(
    ("fault", "promise"),
    [
        (lambda fitted: replace(fitted, phi=2 * fitted.phi), "sums to 1"),
        (lambda fitted: replace(fitted, ids=tuple(np.arange(6))), "builtins"),
        (lambda f: replace(f, infer=lambda counts: f.infer(counts)[::-1]), "each document alone"),
        (lambda fitted: np.random.random() and fitted, "random number"),
    ],
)
def test_the_contract_catches_a_faulty_adapter(monkeypatch, fault, promise):
    read = gensim_adapter.ADAPTER.read
    monkeypatch.setattr(gensim_adapter.ADAPTER, "read", lambda model: fault(read(model)))
    with pytest.raises(AssertionError, match=promise):
        check_adapter(models.fit, TEXTS)


def test_the_contract_catches_labels_that_saving_loses():
    with pytest.raises(AssertionError, match="survive"):
        ADAPTER_CHECKS[-1](Host(models.fit, TEXTS, lambda model: models.fit()))


def test_the_contract_catches_a_faulty_method():
    class Backwards:
        name, distinct = "backwards", False

        def rank(self, request):
            rankings = KeyPhrases().rank(request)
            return {topic: Ranking(found.choices[::-1]) for topic, found in rankings.items()}

    with pytest.raises(AssertionError, match="best first"):
        check_method(Backwards())
