"""Name the topics of a fitted topic model."""

from importlib import import_module
from typing import Any

# Names load on first use, so that importing the package and `topiclabel --help` are instant.
_HOMES = {
    "label_topics": ".api.topics",
    "label_clusters": ".api.clusters",
    "label_hierarchy": ".api.hierarchy",
    "TopicTree": ".labels.tree",
    "label_slices": ".api.slices",
    "from_gensim": ".api.sources",
    "from_tomotopy": ".api.sources",
    "from_bertopic": ".api.sources",
    "from_sklearn": ".api.sources",
    "KeyPhrases": ".methods.key_phrases",
    "FirstOrder": ".methods.first_order",
    "Embeddings": ".methods.embeddings",
    "LLM": ".methods.llm",
    "preview_prompts": ".api.preview",
    "ZeroOrder": ".methods.zero_order",
    "WordVectors": ".methods.word_vectors",
    "LetterTrigrams": ".methods.letter_trigrams",
    "TopWords": ".methods.top_words",
    "Ngrams": ".candidates.ngrams",
    "NounPhrases": ".candidates.chunks",
    "Topics": "topiclabel_adapters.topics",
    "LabelWarning": "topiclabel_adapters.notices",
    "TopicLabels": ".labels.topic_labels",
    "write_labels": ".labels.write_back",
    "read_labels": ".labels.write_back",
    "clear_labels": ".labels.write_back",
    "load_labels": ".labels.files",
    "report": ".display.report",
    "label_over_time": ".integrations.bertopic_time",
    "TopicLabeler": ".integrations.bertopic_labeler",
}
__all__ = sorted(_HOMES.keys() - {"TopicLabeler"})  # It needs BERTopic, and `import *` must not.
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
