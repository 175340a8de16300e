"""Time every way in: each host, method and form of text, and each thing done with the labels.

Each figure is a first call in a fresh process, with the model already loaded. Methods and forms
are varied one at a time from the default on raw strings, for each host.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from corpora import fit
from timing import in_fresh_process, timed

import topiclabel_plugins as ours

METHODS = ["first-order", "zero-order", "top-words", "letter-trigrams", "embeddings"]
FORMS = ["raw strings", "generator", "Series", "token lists", "bags of words", "no texts"]
OTHERS = ["slices", "tree", "keep", "documents", "json", "xlsx", "report", "command"]
HOSTS = ["tomotopy", "gensim", "sklearn", "bertopic"]


def texts_in(form, case):
    if form == "Series":
        import pandas as pd

        return pd.Series(case.texts)
    tokens = [record["tokens"] for record in case.records]
    if form == "bags of words":
        return list(map(case.model.id2word.doc2bow, tokens))
    return {"generator": iter(case.texts), "token lists": tokens, "no texts": None}.get(
        form, case.texts
    )


def work_for(door, case, folder):
    model, texts = case.model, texts_in(door, case)
    if door in FORMS or door in METHODS:
        return lambda: ours.label_topics(model, texts, method=door if door in METHODS else None)
    if door == "slices":
        return lambda: ours.label_slices(model, texts, [n % 4 for n in range(len(texts))])
    if door == "tree":
        return lambda: ours.label_hierarchy(model, texts)
    if door == "command":
        model.save(str(folder / "model"))
        (folder / "texts.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in texts))
        command = [sys.executable, "-m", "topiclabel_plugins", "model", "texts.jsonl"]
        return lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)
    labels = ours.label_topics(model, texts, write=False)
    return {
        "keep": lambda: ours.label_topics(model, texts, keep=labels),
        "documents": labels.documents,
        "report": lambda: ours.report(labels, folder / "topics.html"),
    }.get(door, lambda: (labels.save(path := folder / f"labels.{door}"), ours.load_labels(path)))


def applies(door, host):
    if door == "bags of words":
        return host == "gensim"
    return door not in ("command", "json", "xlsx", "report") or host in ("tomotopy", "gensim")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder of corpora")
    parser.add_argument("--corpus", default="ap")
    parser.add_argument("--topics", type=int, default=50)
    parser.add_argument("--hosts", nargs="+", choices=HOSTS, default=HOSTS)
    parser.add_argument("--one", nargs=4, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.one:
        door, host, corpus, topics = args.one
        with tempfile.TemporaryDirectory() as folder:
            print(timed(work_for(door, fit(args.data, corpus, host, int(topics)), Path(folder))))
        return
    print("| Seconds |", " | ".join(args.hosts), "|\n" + "|---" * (1 + len(args.hosts)) + "|")
    for door in [*FORMS, *METHODS, *OTHERS]:
        cells = [
            f"{in_fresh_process(door, host, args.corpus, args.topics):.2f}"
            if applies(door, host)
            else ""
            for host in args.hosts
        ]
        print(f"| {door} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
