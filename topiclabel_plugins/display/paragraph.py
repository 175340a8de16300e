"""A paragraph for the methods section of a paper."""

from collections.abc import Mapping
from typing import Any

from topiclabel_plugins.display.rows import counted, is_weak, one_line, real_topics, require_labels
from topiclabel_plugins.labels.records import Provenance
from topiclabel_plugins.labels.topic_labels import TopicLabels

_MEI = "Mei et al., 2007"
_KOU = "Kou et al., 2015"
_PAPERS = {
    _MEI: "Mei, Q., Shen, X., & Zhai, C. (2007). Automatic labeling of multinomial topic models. "
    "In Proceedings of the 13th ACM SIGKDD International Conference on Knowledge Discovery and "
    "Data Mining (pp. 490–499). https://doi.org/10.1145/1281192.1281246",
    _KOU: "Kou, W., Li, F., & Baldwin, T. (2015). Automatic labelling of topic models using word "
    "vectors and letter trigram vectors. In Lecture Notes in Computer Science (Vol. 9460, "
    "pp. 253–264). Springer. https://doi.org/10.1007/978-3-319-28940-3_20",
}
_BY_VECTORS = "ranks candidate labels by the similarity of their {} vectors to the topic's"
# What each method does, and the paper that it comes from.
_METHODS = {
    "key-phrases": (
        "ranks candidate labels by how well they cover the topic and set it apart from the others",
        None,
    ),
    "zero-order": ("ranks candidate labels by how likely their words are in the topic", _MEI),
    "first-order": (
        "ranks candidate labels by their expected pointwise mutual information with the topic's "
        "words",
        _MEI,
    ),
    "cbow": (_BY_VECTORS.format("CBOW word"), _KOU),
    "skip-gram": (_BY_VECTORS.format("skip-gram word"), _KOU),
    "word-vectors": (_BY_VECTORS.format("word"), _KOU),
    "first-order-cosine": (_BY_VECTORS.format("pointwise mutual information"), _KOU),
    "letter-trigrams": (_BY_VECTORS.format("letter trigram"), _KOU),
    "top-words": ("names a topic by its most probable words", None),
    "embeddings": (
        "ranks candidate labels by how near their text embeddings are to the topic's",
        None,
    ),
    "llm": ("asks a language model to name each topic", None),
}
_MOST_ITEMS = 15
_LONGEST_TEXT = 200
_HOSTS = {"bertopic": "BERTopic", "sklearn": "scikit-learn"}


def methods_paragraph(labels: TopicLabels) -> str:
    """Say how the labels were made and how many a person set, then list what to cite."""
    require_labels(labels)
    topics = real_topics(labels)
    made = labels.provenance
    by_person = sum(entry.by_person for entry in topics)
    weak = sum(map(is_weak, topics))
    version = one_line(made.version)
    does, paper = _METHODS.get(made.method, (None, None))

    sentences = [
        f"We labelled {_subject(len(topics), made)} with topiclabel-plugins"
        + (f" (version {version})." if version else ".")
    ]
    if made.method:
        sentences.append(
            f'We used the "{one_line(made.method)}" method'
            + (f" ({paper})" if paper else "")
            + (f", which {does}." if does else ".")
        )
    settings = ({"language": made.language} if made.language else {}) | dict(made.settings)
    if stated := _settings(settings):
        sentences.append(f"The settings were: {stated}.")
    if by_person:
        sentences.append(f"A person set {by_person:,} of the {counted(len(topics), 'label')}.")
    else:
        sentences.append("No label was set by a person.")
    if weak:
        sentences.append(f"The software marked {counted(weak, 'automatic label')} as weak.")

    software = "topiclabel-plugins" + (f" (Version {version})" if version else "")
    references = [_PAPERS[paper]] if paper else []
    references.append(f"The topiclabel-plugins contributors. {software} [Computer software].")
    return "\n\n".join([" ".join(sentences), "References", *references])


def host_name(host: str) -> str:
    """Turn a library and class such as "sklearn.NMF" into "scikit-learn NMF"."""
    library, _, kind = host.partition(".")
    library = _HOSTS.get(library, library)
    return one_line(library if kind == library else f"{library} {kind}")


def _subject(topics: int, made: Provenance) -> str:
    subject = counted(topics, "topic")
    if made.host:
        subject += f" ({host_name(made.host)})"
    if made.documents:
        subject += f" in {counted(made.documents, 'document')}"
    return subject


def _settings(settings: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{one_line(name)} = {_value(value)}"
        for name, value in settings.items()
        if value is not None
    )


def _value(value: Any) -> str:
    # A codebook or a prompt belongs in an appendix. The saved labels hold it whole.
    if isinstance(value, list | tuple | Mapping) and len(value) > _MOST_ITEMS:
        return counted(len(value), "item")
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        return f"a text of {len(value):,} characters"
    if isinstance(value, Mapping):
        return f"({_settings(value)})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return one_line(value)
