"""Labels made by hand, ordinary and awkward."""

from topiclabel_plugins import TopicLabels
from topiclabel_plugins.labels.records import (
    Choice,
    Entry,
    Evidence,
    Fingerprint,
    Provenance,
    Quote,
)

MARKUP = [
    "<script>window.ran = 1</script>",
    "</script><img src=x onerror='window.ran = 1'>",
    '" onfocus="window.ran = 1" autofocus="',
    "<!--<script>",
    "{{ 7 * 7 }} {% raw %}",
    "R&D &amp; &lt;b&gt;",
    r"$5 to $10, 50% #1 a_b ^ ~ \end{tabular} \\ {",
    "a | b \\| *c* _d_ `e` [f](g) ~~h~~ ![i](j)",
    "[1] *",
    "C++ -- it's ''so'' ?` !`",
]
SCRIPTS = ["神经网络", "الاقتصاد العالمي", "Москва", "हिन्दी", "Łódź «Þór» ąę", "🔥 ≥ α", "e\u0301"]
CONTROLS = "red\x1b[31m\x07\x9b\r\nline\u202eover\x00\ud83d"


def entry(id, text, share=0.1, *, weak=None, by_person=False, others=(), words=None, quote=None):
    words = words or [f"{text.lower()}{n}" for n in range(10)]
    weights = [1 / (rank + 1) for rank in range(len(words))]
    before = quote or "Talk of "
    quotes = (Quote(7, f"{before}{text} went on.", len(before), len(before) + len(text)),)
    return Entry(
        id,
        text,
        by_person,
        tuple(Choice(name, -rank) for rank, name in enumerate([text, *others])),
        Evidence(0.4, quotes, next(iter(others), None), weak),
        share,
        tuple(zip(words, weights, strict=True)),
        Fingerprint(tuple(words), tuple(weights)),
    )


def ordinary(ids=(0, 1, 2)):
    entries = [
        entry(ids[0], "Cricket", 0.2, others=["Test match"], words=["wicket", "café", "bat"]),
        entry(ids[1], "Year", 0.3, weak="It has no theme.", others=["Month"]),
        entry(ids[2], "Bushfires", 0.5, by_person=True),
    ]
    return TopicLabels(entries, Provenance("first-order", {"mu": 0.7}, "1.2", "gensim", "en", 300))


def named(texts):
    """Labels with each text in every place where a user's words can be."""
    return TopicLabels(
        (
            entry(n, text, weak=text if n % 2 else None, others=[f"{text}!"], quote=text)
            for n, text in enumerate(texts)
        ),
        Provenance(texts[0], {texts[-1]: texts[0]}, texts[0], texts[0], texts[-1]),
        unplaced=[entry(0, texts[0], by_person=True)],
    )
