import http.client
import json
import socket
import subprocess
import sys
from contextlib import closing, contextmanager

import models
import pytest
from display.samples import MARKUP, named, ordinary
from playwright.sync_api import expect

from topiclabel_plugins import write_labels
from topiclabel_plugins.integrations.tomotopy_viewer import (
    open_viewer,
    read_viewer_edits,
    write_viewer_config,
)

SERVE = """
import sys, tomotopy
from topiclabel_plugins.integrations.tomotopy_viewer import open_viewer
model = tomotopy.LDAModel.load(sys.argv[1])
open_viewer(model, port=0, config=sys.argv[2] or None)
"""
NAMES = [*MARKUP[:3], MARKUP[5], "Women's R&D", "神经网络"]
SHOWN = [name.replace("<", "＜").replace(">", "＞") for name in NAMES]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    model = models.fit("tomotopy.LDAModel")
    write_labels(model, dict(enumerate(NAMES)))
    path = tmp_path_factory.mktemp("viewer") / "model.bin"
    model.save(str(path))
    return path


@contextmanager
def serving(model, config=""):
    command = [sys.executable, "-u", "-c", SERVE, model, config]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            yield address
        finally:
            server.terminate()


def type_label(address, topic, text):
    with closing(http.client.HTTPConnection(address.split("/")[2], timeout=20)) as connection:
        connection.request("POST", f"/api/topic/{topic}/label", json.dumps({"label": text}))
        return connection.getresponse().status


def test_the_viewer_shows_labels_as_text(browser, saved):
    with serving(saved) as address:
        page = browser.new_page()
        # The viewer asks a public server for its styles and charts. Labels need neither.
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}topic")
        expect(page.locator(".topic-label")).to_have_text(SHOWN)
        assert page.evaluate("window.ran") is None
        assert page.locator("img, [onfocus]").count() == 0
        page.close()
        assert type_label(address, 0, "Would be lost") == 403


def test_labels_typed_in_the_viewer_are_never_overwritten(saved, tmp_path):
    config = tmp_path / "viewer.json"
    with serving(saved, config) as address:
        assert type_label(address, 4, "Mine") == 200
        assert type_label(address, 0, SHOWN[0]) == 200
    assert read_viewer_edits(config) == {4: "Mine"}
    labels = named(NAMES)
    with pytest.raises(FileExistsError, match="Mine"):
        write_viewer_config(labels, config)
    write_viewer_config(labels.rename(read_viewer_edits(config)), config)
    assert json.loads(config.read_bytes())["topic_label"]["4"] == "Mine"


def test_another_kind_of_file_is_replaced_only_on_request(tmp_path):
    path = tmp_path / "labels.json"
    ordinary().save(path)
    before = path.read_bytes()
    with pytest.raises(FileExistsError, match="overwrite=True"):
        write_viewer_config(ordinary(), path)
    assert path.read_bytes() == before
    assert read_viewer_edits(write_viewer_config(ordinary(), path, overwrite=True)) == {}


def test_a_busy_port_leaves_the_model_as_it_was():
    model = models.fit("tomotopy.LDAModel")
    write_labels(model, {0: "Mine"})
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(OSError, match="in use"):
        open_viewer(model, port=taken.getsockname()[1])
    assert model.get_hash.__self__ is model


def test_bad_input(tmp_path):
    with pytest.raises(ValueError, match="label_topics"):
        open_viewer(models.fit("tomotopy.LDAModel"))
    with pytest.raises(TypeError, match="report"):
        open_viewer(object())
    with pytest.raises(ValueError, match="no topic 'a'"):
        write_viewer_config(ordinary("abc"), tmp_path / "viewer.json")
