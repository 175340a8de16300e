"""The protocol, against `transformers serve` with a real, very small model."""

import socket
import subprocess
import sys
import time

import models
import pytest
from tokenizers import Tokenizer

from topiclabel_plugins import LLM, label_clusters, preview_prompts

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def real_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    log = tmp_path / "server.log"
    with log.open("wb") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:
        try:
            deadline = time.monotonic() + 600
            while not listening(port):
                assert process.poll() is None, log.read_text("utf-8")
                assert time.monotonic() < deadline, log.read_text("utf-8")
                time.sleep(0.2)
            yield process, f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.filterwarnings("ignore::topiclabel_plugins.LabelWarning")
def test_a_real_server_answers_and_a_rerun_needs_no_server(clusters, real_server):
    process, url = real_server
    prompt = "Words: {words}\nWhat are these words about? Answer in two words."
    labels = label_clusters(*clusters, method=LLM(MODEL, base_url=url, prompt=prompt))
    reasons = [labels.explain(topic).reason or "" for topic in labels]
    assert not any("did not answer" in reason for reason in reasons)
    assert not all("fell back" in reason for reason in reasons)
    process.kill()
    process.wait()
    again = label_clusters(*clusters, method=LLM(MODEL, base_url=url, prompt=prompt, retries=0))
    assert again == labels


def test_the_token_estimate_is_near_a_real_count():
    prompts = preview_prompts(models.fit(), models.texts())
    tokenizer = Tokenizer.from_pretrained(MODEL)
    real = sum(len(tokenizer.encode(prompt)) for prompt in prompts.values())
    assert prompts.tokens == pytest.approx(real, rel=0.2)
