"""Score labels against the names that people gave to the same documents.

A topic is scored when at least 40% of the documents that it leads share a category. The judge is
all-mpnet-base-v2, which no labeller uses. Figures are means over corpora and seeds:

    close   cosine between the label and the category's name
    named   share of labels with a cosine of 0.7 or more
    found   share of labels nearer to the right category's name than to any other
    words   words per label

A labeller is a peer (top-1, top-3, tomotopy, keybert), "default", or a method's name.
"""

import argparse
from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np
from corpora import cached, fit
from judge import human_names, score
from peers import PEERS

from topiclabel_plugins import label_topics

CORPORA = ["wiki_schools", "banking77", "bills_summaries"]


def labels_of(labeller, case):
    if labeller in PEERS:
        return cached(f"{case.name}-{labeller}", partial(PEERS[labeller], case))
    method = None if labeller == "default" else labeller
    return label_topics(case.model, case.texts, method=method, write=False)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", help="the folder of corpora")
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    parser.add_argument("--host", choices=["tomotopy", "gensim", "bertopic"], default="tomotopy")
    parser.add_argument("--preparation", default="plain", help="or snowball, porter, phrased, ...")
    parser.add_argument("--labellers", nargs="+", default=["default", *PEERS])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--show", action="store_true", help="print every scored label")
    args = parser.parse_args()
    labellers = [name for name in args.labellers if name != "tomotopy" or args.host == name]

    means, by_weakness = defaultdict(list), defaultdict(list)
    for corpus, seed in product(args.corpora, args.seeds):
        case = fit(args.data, corpus, args.host, seed=seed, preparation=args.preparation)
        names, labels = human_names(case), {name: labels_of(name, case) for name in labellers}
        print(f"{case.name}: {len(names)} topics scored")
        for name in labellers:
            figures = score(labels[name], case)
            means[name].append(figures.mean(axis=0))
            print(f"  {name:12}", means[name][-1].round(3), flush=True)
            if name not in PEERS:
                for topic, close in zip(names, figures[:, 0], strict=True):
                    by_weakness[name, labels[name].explain(topic).weak].append(close)
        for topic, name in names.items() if args.show else ():
            print("   ", " | ".join([name, *(own[topic] for own in labels.values())]))

    print(f"{'':12} close  named  found  words")
    for name, figures in means.items():
        print(f"{name:12}", "  ".join(f"{figure:.3f}" for figure in np.mean(figures, axis=0)))
    for (name, weak), closes in sorted(by_weakness.items()):
        print(f"{name}, weak={weak}: close {np.mean(closes):.3f} on {len(closes)} topics")


if __name__ == "__main__":
    main()
