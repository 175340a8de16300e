from types import SimpleNamespace

import models
import pytest

from topiclabel_plugins import load_labels
from topiclabel_plugins.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run the command in a scratch folder that holds the stories as ``stories.txt``."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")  # The command sets it; this puts it back.
    (tmp_path / "stories.txt").write_text("\n".join(models.texts()) + "\n", "utf-8")

    def run(*arguments, code=0):
        assert main(list(map(str, arguments))) == code, capsys.readouterr().err
        out, err = capsys.readouterr()
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def labels_from(command):
    def run(*arguments):
        command(*arguments, "--out", "result.json", "--overwrite")
        return load_labels("result.json")

    return run
