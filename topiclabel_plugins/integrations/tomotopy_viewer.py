"""tomotopy's viewer with the topics' names in it."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from topiclabel_adapters.notices import require
from topiclabel_plugins.display.rows import one_line, require_labels
from topiclabel_plugins.labels.atomic import write_atomically
from topiclabel_plugins.labels.json_record import to_bytes
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.labels.write_back import read_labels

_SHOWN = "topic_label"
# The viewer saves its users' edits in the same file, and keeps keys that it does not know.
_WRITTEN = "topiclabel_written"
# The viewer escapes labels in its headings, but not in its scripts or its document panel. Entities
# would show as such in the headings, so angle brackets give way to their full-width forms.
_NO_TAGS = str.maketrans("<>", "＜＞")


def write_viewer_config(
    labels: TopicLabels, path: str | os.PathLike[str], *, overwrite: bool = False
) -> Path:
    """Write the file that tomotopy's viewer takes as ``user_config_file``.

    Parameters
    ----------
    labels : TopicLabels
        The labels of a tomotopy model.
    path : str or path
        Where to write. ``python -m tomotopy.viewer MODEL`` looks for ``MODEL.json``.
    overwrite : bool, default False
        Replace the file even if it holds labels typed in the viewer, or is another kind of file.

    Returns
    -------
    pathlib.Path
        The file.

    Raises
    ------
    FileExistsError
        If a person's work in the file would be lost.
    """
    require_labels(labels)
    if strangers := [topic for topic in labels if type(topic) is not int or topic < 0]:
        raise ValueError(
            f"A tomotopy model has no topic {strangers[0]!r}. Pass the labels of the model to view."
        )
    if Path(path).expanduser().is_file() and not overwrite:
        try:
            edits = read_viewer_edits(path)
        except ValueError as error:
            raise FileExistsError(f"{error} Pass overwrite=True to replace it.") from error
        if lost := [text for text in edits.values() if text not in labels.values()]:
            raise FileExistsError(
                f"{path} holds labels typed in the viewer that these lack, such as {lost[0]!r}. "
                "Take them with labels.rename(read_viewer_edits(path)), or pass overwrite=True."
            )
    shown = {str(topic): one_line(text).translate(_NO_TAGS) for topic, text in labels.items()}
    write_atomically(path, to_bytes({_SHOWN: shown, _WRITTEN: shown}, indent=2))
    return Path(path)


def read_viewer_edits(path: str | os.PathLike[str]) -> dict[int, str]:
    """Return the labels that were typed in the viewer, by the topic ids of the model it showed."""
    try:
        config = json.loads(Path(path).expanduser().read_bytes())
        written = config.get(_WRITTEN, {})
        # The viewer saves a label whenever its box is left, changed or not.
        return {
            int(topic): text.strip()
            for topic, text in config[_SHOWN].items()
            if text and text.strip() not in ("", written.get(topic))
        }
    except (ValueError, KeyError, AttributeError, TypeError) as error:
        raise ValueError(
            f"{path} is damaged, or is not a label file of tomotopy's viewer "
            f"({type(error).__name__}: {error}). Give the file that the viewer uses."
        ) from error


def open_viewer(
    model: Any, *, port: int = 9999, config: str | os.PathLike[str] | None = None
) -> None:
    """Serve tomotopy's viewer on this computer, with the model's labels, until interrupted.

    Parameters
    ----------
    model : a tomotopy model
        Label it first, with ``label_topics``.
    port : int, default 9999
        The viewer is at ``http://127.0.0.1:PORT/topic``.
    config : str or path, optional
        A file in which the viewer saves labels typed in it. Without one, it is read-only.
    """
    if not isinstance(model, require("tomotopy", "tomotopy").LDAModel):
        raise TypeError(
            f"tomotopy's viewer cannot show a {type(model).__name__}. Use report(labels, path)."
        )
    labels = read_labels(model)
    if not labels:
        raise ValueError("The model has no labels. Call label_topics(model, texts) first.")
    with tempfile.TemporaryDirectory() as folder, _hashable(model):
        path = write_viewer_config(labels, config or Path(folder, "viewer.json"))
        require("tomotopy.viewer", "tomotopy").open_viewer(
            model,
            host="127.0.0.1",
            port=port,
            user_config_file=str(path.expanduser()),
            read_only=config is None,
        )


@contextmanager
def _hashable(model: Any) -> Iterator[None]:
    """Stand in for ``get_hash``, which the viewer needs and which fails in tomotopy 0.14.0."""
    try:
        model.get_hash()
        broken = False
    except SystemError:
        broken = True
        model.get_hash = lambda: id(model)
    try:
        yield
    finally:
        if broken:
            del model.get_hash
