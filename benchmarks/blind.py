"""Compare the default with each peer, blind.

Without --answers, prints each topic's top words and every labeller's label in shuffled order. A
judge writes a line for each topic, `NUMBER RATINGS`, with a digit from 0 to 3 for each label in the
order shown. With --answers, counts how often the default is rated above each peer, of the topics
where the two are rated differently.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from corpora import fit
from peers import PEERS, top_words
from quality import labels_of

CORPORA = ["ap", "acl_abstracts", "tweets"]


def questions(data, topics):
    draw = random.Random(0)
    for corpus in CORPORA:
        case = fit(data, corpus, topics=50, seed=1)
        labels = {name: labels_of(name, case) for name in ["default", *PEERS]}
        words = top_words(case, 10)
        for topic in draw.sample(sorted(words), topics):
            order = draw.sample(list(labels), len(labels))
            # Capitals would give the default away.
            yield (
                corpus,
                words[topic],
                order,
                [labels[name].get(topic, "").lower() for name in order],
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder of corpora")
    parser.add_argument("--topics", type=int, default=30, help="how many from each corpus")
    parser.add_argument("--answers", type=Path)
    args = parser.parse_args()
    asked = list(questions(args.data, args.topics))
    if args.answers is None:
        for number, (_, words, _, shown) in enumerate(asked):
            print(f"{number} [{words}]", " | ".join(shown))
        return
    wins, losses = Counter(), Counter()
    for number, digits in map(str.split, args.answers.read_text().splitlines()):
        corpus, _, order, _ = asked[int(number)]
        ratings = dict(zip(order, digits, strict=True))
        for peer in PEERS:
            for key in ((peer, corpus), (peer, "all")):
                wins[key] += ratings["default"] > ratings[peer]
                losses[key] += ratings["default"] < ratings[peer]
    for key in sorted(wins):
        print(
            *key, f"{wins[key] / max(1, wins[key] + losses[key]):.0%} of {wins[key] + losses[key]}"
        )


if __name__ == "__main__":
    main()
