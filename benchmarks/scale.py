"""Time and memory as the input grows, each as a first call in a fresh process.

Texts stream from a generated file (see growing.py), and the model has no θ, so it is inferred.
Memory is the process's peak less what it held with the model loaded.
"""

import argparse
import json
from pathlib import Path

import growing
from timing import in_fresh_process, peak_megabytes, timed

from topiclabel_plugins import Topics

# Method, documents, words in each, topics, words in the vocabulary.
WORK = [
    *(("key-phrases", documents, 100, 200, 100_000) for documents in (10**3, 10**4, 10**5, 10**6)),
    *(("first-order", documents, 100, 200, 100_000) for documents in (10**4, 10**5)),
    *(("key-phrases", documents, 10, 20, 20_000) for documents in (10**5, 10**6)),
    *(("key-phrases", documents, 10_000, 20, 20_000) for documents in (100, 1000)),
    *((method, 10**5, 100, 1000, 500_000) for method in ("key-phrases", "first-order")),
    ("key-phrases", 1, 7_000_000, 20, 20_000),
]


def one(path, method, topics, words):
    model = Topics(*growing.topics(int(topics), int(words)))
    before = peak_megabytes()

    def work():
        from topiclabel_plugins import label_topics

        with Path(path).open() as lines:
            label_topics(model, (line for line in lines), method=method)

    print(json.dumps([timed(work), peak_megabytes() - before]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep the generated texts (1 GB)")
    parser.add_argument("--one", nargs=4, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.one:
        return one(*args.one)
    args.folder.mkdir(exist_ok=True)
    print("| Method | Texts × words | Topics × vocabulary | Seconds | MB |\n" + "|---" * 5 + "|")
    for method, documents, length, topics, words in WORK:
        path = args.folder / f"{documents}-{length}-{topics}.txt"
        if not path.exists():
            growing.write(path.with_suffix(".part"), documents, length, topics)
            path.with_suffix(".part").rename(path)
        seconds, megabytes = in_fresh_process(path, method, topics, words)
        sizes = f"{documents:,} × {length:,} | {topics:,} × {words:,}"
        print(f"| {method} | {sizes} | {seconds:.1f} | {megabytes:.0f} |", flush=True)
    return None


if __name__ == "__main__":
    main()
