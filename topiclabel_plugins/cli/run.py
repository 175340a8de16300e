"""What the command does, from its arguments to its files."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any

import topiclabel_plugins
from topiclabel_adapters.notices import require
from topiclabel_plugins.cli import outputs
from topiclabel_plugins.cli.models import Loaded, load_model
from topiclabel_plugins.cli.ordering import in_models_order
from topiclabel_plugins.cli.texts import Reading, Text, open_texts
from topiclabel_plugins.labels.files import load_labels
from topiclabel_plugins.labels.sheet_reader import parse_id
from topiclabel_plugins.labels.table_reader import read_lines
from topiclabel_plugins.labels.topic_labels import TopicLabels

# What may go with a label file in place of a model.
_CONVERTING = {"model", "out", "overwrite", "quiet", "traceback"}


def run(options: Namespace) -> None:
    """Label a model and write the results. Whatever can be checked quickly is checked first."""

    def say(message: str) -> None:
        if not options.quiet:
            print(message, file=sys.stderr)

    outputs.check(options)
    if options.documents:
        require("pandas", "pandas")
    settings = _settings(options)
    places: list[int | str] = []
    with ExitStack() as scratch:
        reading = Reading(options.column, not options.no_header, options.encoding, say)
        texts = options.texts and open_texts(options.texts, reading, scratch)
        if options.context:
            context = open_texts(options.context, reading, scratch)
            settings["context"] = (text.content for text in context if not text.is_blank)
        say(f"Reading {options.model}")
        loaded = load_model(options.model, offline=options.method != "embeddings")
        if isinstance(loaded.model, TopicLabels):
            labels = _as_they_are(loaded.model, options)
        else:
            if options.save_model and loaded.save is None:
                raise ValueError(
                    f"{options.model} is a table, which has no place for labels. "
                    "Leave out --save-model, and use --out labels.json."
                )
            say("Labelling")
            contents = texts and _contents(texts, loaded, places.append)
            labels = topiclabel_plugins.label_topics(loaded.model, contents, **settings)
        documents = options.documents and outputs.documents_bytes(labels, places, options.documents)

    if not options.out:
        outputs.show(labels)
    for path in outputs.write_all(labels, documents, loaded, options):
        say(f"Wrote {path}")


def _settings(options: Namespace) -> dict[str, Any]:
    settings = {
        "method": options.method,
        "language": options.language,
        "alternatives": options.alternatives,
        "distinct": options.distinct,
        "keep": options.keep and load_labels(options.keep),
        "only": options.only and [parse_id(part) for part in options.only.split(",") if part],
        "quotes": not options.no_quotes,
        "write": options.save_model is not None,
        "overwrite": options.relabel,
        "progress": False if options.quiet else None,
    }
    if options.candidates:
        lines = map(str.strip, read_lines(options.candidates))
        settings["candidates"] = [line for line in lines if line]
    return {name: value for name, value in settings.items() if value is not None}


def _contents(
    texts: Iterable[Text], loaded: Loaded, note_place: Callable[[int | str], None]
) -> Iterator[Any]:
    if loaded.goes_by_position:
        texts = in_models_order(list(texts), loaded.model)
    else:
        texts = (text for text in texts if not text.is_blank)
    for text in texts:
        note_place(text.place)
        yield text.content


def _as_they_are(labels: TopicLabels, options: Namespace) -> TopicLabels:
    for name, value in vars(options).items():
        if value and name not in _CONVERTING:
            argument = "TEXTS" if name == "texts" else f"--{name.replace('_', '-')}"
            raise ValueError(
                f"{options.model} holds labels, not a model, so {argument} does not apply. Give "
                f"the model first, and the labels as --keep {options.model}."
            )
    return labels
