"""Name the topics of a fitted topic model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # For editors and type checkers, which cannot follow _HOMES.
    from topiclabel_adapters.notices import LabelWarning as LabelWarning
    from topiclabel_adapters.topics import Topics as Topics
    from topiclabel_plugins.api.clusters import label_clusters as label_clusters
    from topiclabel_plugins.api.hierarchy import label_hierarchy as label_hierarchy
    from topiclabel_plugins.api.preview import preview_prompts as preview_prompts
    from topiclabel_plugins.api.slices import label_slices as label_slices
    from topiclabel_plugins.api.sources import from_bertopic as from_bertopic
    from topiclabel_plugins.api.sources import from_gensim as from_gensim
    from topiclabel_plugins.api.sources import from_sklearn as from_sklearn
    from topiclabel_plugins.api.sources import from_tomotopy as from_tomotopy
    from topiclabel_plugins.api.topics import label_topics as label_topics
    from topiclabel_plugins.candidates.chunks import NounPhrases as NounPhrases
    from topiclabel_plugins.candidates.ngrams import Ngrams as Ngrams
    from topiclabel_plugins.display.report import report as report
    from topiclabel_plugins.integrations.bertopic_labeler import TopicLabeler as TopicLabeler
    from topiclabel_plugins.integrations.bertopic_time import label_over_time as label_over_time
    from topiclabel_plugins.labels.files import load_labels as load_labels
    from topiclabel_plugins.labels.topic_labels import TopicLabels as TopicLabels
    from topiclabel_plugins.labels.tree import TopicTree as TopicTree
    from topiclabel_plugins.labels.write_back import clear_labels as clear_labels
    from topiclabel_plugins.labels.write_back import read_labels as read_labels
    from topiclabel_plugins.labels.write_back import write_labels as write_labels
    from topiclabel_plugins.methods.embeddings import Embeddings as Embeddings
    from topiclabel_plugins.methods.first_order import FirstOrder as FirstOrder
    from topiclabel_plugins.methods.key_phrases import KeyPhrases as KeyPhrases
    from topiclabel_plugins.methods.letter_trigrams import LetterTrigrams as LetterTrigrams
    from topiclabel_plugins.methods.llm import LLM as LLM
    from topiclabel_plugins.methods.top_words import TopWords as TopWords
    from topiclabel_plugins.methods.word_vectors import WordVectors as WordVectors
    from topiclabel_plugins.methods.zero_order import ZeroOrder as ZeroOrder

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
