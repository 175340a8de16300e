import json
import shutil
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from topiclabel_plugins import Embeddings, LabelWarning, label_clusters
from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.methods import encoders

TEXTS = [
    "Space shuttle",
    "a",
    "The exchange rate fell today.",
    "Cricket",
    "Space shuttle",
    "é 航天",
]


def vectors(model, texts=TEXTS):
    return encoders.unit_vectors(encoders.load(model), texts, Progress())


@pytest.fixture(scope="module")
def hub_copy():
    encoders.load(encoders.ENGLISH)
    return Path(huggingface_hub.try_to_load_from_cache(encoders.ENGLISH, "tokenizer.json")).parent


@pytest.fixture
def folder(hub_copy, tmp_path):
    own = tmp_path / "my encoder"
    own.mkdir()
    shutil.copy(hub_copy / "tokenizer.json", own)
    shutil.copy(hub_copy / "onnx/model_quantized.onnx", own / "model.onnx")
    return own


def test_onnx_agrees_with_sentence_transformers():
    from sentence_transformers import SentenceTransformer

    reference = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    expected = reference.encode(TEXTS, normalize_embeddings=True)
    assert (vectors(encoders.ENGLISH) * expected).sum(axis=1).min() > 0.97


def test_vectors_do_not_depend_on_the_threads():
    texts = [f"word {n} " * (1 + n % 9) for n in range(200)]
    with threadpool_limits(1):
        alone = vectors(encoders.ENGLISH, texts)
    with threadpool_limits(4):
        assert np.array_equal(vectors(encoders.ENGLISH, texts), alone)


def test_odd_texts_are_encoded():
    assert vectors(encoders.ENGLISH, ["", "\ud800", "long " * 5000]).shape == (3, 384)


def test_a_folder_gives_the_same_labels_and_only_its_name_is_recorded(folder, clusters):
    labels = label_clusters(*clusters, method=Embeddings(folder))
    assert labels.to_dict() == label_clusters(*clusters, method="embeddings").to_dict()
    assert labels.provenance.settings["encoder"] == "my encoder"


@pytest.mark.parametrize("config", [{"pooling_mode_cls_token": True}, {"pooling_mode": "cls"}])
def test_a_models_own_pooling_is_used(folder, config):
    mean = vectors(folder)
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps(config))
    assert not np.allclose(vectors(folder), mean, atol=0.01)


def test_a_graph_is_not_used_without_the_layers_that_follow_it(folder):
    (folder / "modules.json").write_text('[{"type": "sentence_transformers.models.Dense"}]')
    with pytest.raises(FileNotFoundError, match="sentence-transformers"):
        encoders.load(folder)


def test_bad_folders_are_named(folder, tmp_path):
    with pytest.raises(FileNotFoundError, match="no folder"):
        encoders.load(tmp_path / "missing")
    with pytest.raises(FileNotFoundError, match="holds no encoder"):
        encoders.load(tmp_path)
    (folder / "model.onnx").write_bytes(b"cut short")
    with pytest.raises(OSError, match="Cannot load"):
        encoders.load(folder)


def test_a_model_that_cannot_be_fetched_is_named(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(OSError, match="no local copy of the encoder nobody/nothing"):
        encoders.load("nobody/nothing")


def test_offline_the_same_model_in_torchs_format_will_do(monkeypatch, clusters):
    huggingface_hub.snapshot_download(
        "sentence-transformers/all-MiniLM-L6-v2", allow_patterns=["*.json", "model.safetensors"]
    )
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(encoders, "ENGLISH", "nobody/nothing")
    with pytest.warns(LabelWarning, match="all-MiniLM-L6-v2 is used"):
        labels = label_clusters(*clusters, method="embeddings", candidates=["Sports", "Finance"])
    assert labels["sport"] == "Sports"


def test_a_local_copy_needs_neither_the_network_nor_torch(hub_copy):
    program = """
import sys
def refuse(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("the network was used")
sys.addaudithook(refuse)
from topiclabel_plugins import label_clusters
print(label_clusters(["The space shuttle flew."] * 2, [0, 0], method="embeddings")[0])
assert "torch" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "shuttle" in done.stdout.lower()
