"""The labels that the hosts themselves give."""

from corpora import MINILM, bertopic_of


def top_words(case, count):
    model = case.model
    if hasattr(model, "get_topic_words"):
        rows = {k: model.get_topic_words(k, top_n=count) for k in range(model.k)}
    elif hasattr(model, "show_topic"):
        rows = {k: model.show_topic(k, count) for k in range(model.num_topics)}
    else:
        rows = model.get_topics()
    return {topic: " ".join(word for word, _ in row[:count]) for topic, row in rows.items()}


def tomotopy_candidates(model):
    """With the settings of tomotopy's documented example."""
    from tomotopy.label import PMIExtractor

    extractor = PMIExtractor(min_cf=10, min_df=5, max_len=5, max_cand=10000, normalized=True)
    return extractor.extract(model)


def tomotopy_labels(model, candidates, workers=0):
    from tomotopy.label import FoRelevance

    ranker = FoRelevance(model, candidates, min_df=5, smoothing=1e-2, mu=0.25, workers=workers)
    return {k: ranker.get_topic_labels(k, top_n=1)[0][0] for k in range(model.k)}


def keybert_ready(case):
    """Return a call that runs KeyBERTInspired on MiniLM with 1- to 3-grams, all set up."""
    from bertopic.backend._utils import select_backend
    from bertopic.representation import KeyBERTInspired
    from sklearn.feature_extraction.text import CountVectorizer

    host = bertopic_of(case.texts, case.leading)
    host.embedding_model = select_backend(MINILM)
    ids = dict(zip(case.leading.tolist(), host.topics_, strict=True))

    def run():
        vectorizer = CountVectorizer(ngram_range=(1, 3), stop_words="english")
        host.update_topics(
            case.texts, vectorizer_model=vectorizer, representation_model=KeyBERTInspired()
        )
        return {topic: host.get_topic(own)[0][0] for topic, own in ids.items()}

    return run


PEERS = {
    "top-1": lambda case: top_words(case, 1),
    "top-3": lambda case: top_words(case, 3),
    "tomotopy": lambda case: tomotopy_labels(case.model, tomotopy_candidates(case.model)),
    "keybert": lambda case: keybert_ready(case)(),
}
