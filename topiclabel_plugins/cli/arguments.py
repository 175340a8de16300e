"""The command's arguments and help."""

import argparse
import codecs
from pathlib import Path

from topiclabel_plugins import __version__

_DESCRIPTION = """\
Name the topics of a saved topic model. Prints a table, or writes the files named by --out.
"""
_EPILOG = """\
examples:
  topiclabel lda.model articles.csv
  topiclabel lda.model articles.csv --out review.xlsx --out topics.html
  topiclabel refit.model articles.csv --keep review.xlsx --out labels.json
  topiclabel review.xlsx --out appendix.tex

Saved gensim, tomotopy, BERTopic and scikit-learn models are or hold pickles, which
can run any code as they load. Load a model only from a source that you trust.

exit codes: 0 done, 1 failed, 2 wrong usage, 130 interrupted
"""


def parser() -> argparse.ArgumentParser:
    """Return the command's parser."""
    command = argparse.ArgumentParser(
        prog="topiclabel",
        usage="%(prog)s MODEL [TEXTS] [--out FILE] [options]",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = command.add_argument
    add(
        "model",
        metavar="MODEL",
        type=_path,
        help="a saved gensim, tomotopy, BERTopic or scikit-learn model; MALLET's word weights; a "
        "table of topics' word weights; or a label file, to write it in another form",
    )
    add(
        "texts",
        metavar="TEXTS",
        type=_path,
        nargs="?",
        help="the documents: a text file with one on each line (- for standard input), a folder "
        "with one in each file, or a .csv, .tsv, .xlsx, .jsonl or .parquet file; optional where "
        "the model keeps its own",
    )
    add("--version", action="version", version=f"%(prog)s {__version__}")
    add("-q", "--quiet", action="store_true", help="show no progress on standard error")
    add("--traceback", action="store_true", help="show where in the code an error arose")

    add = command.add_argument_group("reading the texts").add_argument
    add("-c", "--column", metavar="NAME", help="the column of texts, by name or number (from 1)")
    add("--no-header", action="store_true", help="the table's first row is a document")
    add("--encoding", metavar="NAME", type=_encoding, help="such as cp1252 (default: detected)")
    add("--language", metavar="CODE", help="such as en or de (default: detected)")

    add = command.add_argument_group("labelling").add_argument
    add(
        "-m",
        "--method",
        metavar="NAME",
        help="key-phrases (the default), first-order, zero-order, cbow, skip-gram, "
        "letter-trigrams, top-words or embeddings",
    )
    add("-k", "--keep", metavar="FILE", type=_path, help="carry over the labels in this file")
    add("--candidates", metavar="FILE", type=_path, help="choose among these labels, one a line")
    add("--context", metavar="TEXTS", type=_path, help="take the labels from other documents")
    add("--only", metavar="IDS", help="label just these topics, as in 3,7,12")
    add("--alternatives", metavar="N", type=_count, help="labels ranked per topic (default: 3)")
    add(
        "--distinct",
        action=argparse.BooleanOptionalAction,
        help="whether every topic needs a label of its own (default: as the method has it)",
    )
    add("--no-quotes", action="store_true", help="let no passage of a document into the output")
    add("--relabel", action="store_true", help="ignore a person's labels that are on the model")

    add = command.add_argument_group("writing").add_argument
    add(
        "-o",
        "--out",
        metavar="FILE",
        type=_path,
        action="append",
        default=[],
        help=".xlsx or .csv (review sheet), .html (report), .json (whole record), .md, .tex or "
        ".txt (table); may be repeated",
    )
    add(
        "--documents",
        metavar="FILE",
        type=_path,
        help="write each text's topic, label and weight to a .csv or .xlsx file",
    )
    add("--save-model", metavar="PATH", type=_path, help="save the model with its labels on it")
    add(
        "--overwrite",
        action="store_true",
        help="replace a sheet that has edits, or any other file that is in the way",
    )
    return command


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is unknown; try utf-8 or cp1252") from None
