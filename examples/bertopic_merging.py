"""Rename, merge and delete BERTopic's topics without losing a label. Needs no download."""

from pathlib import Path

from bertopic import BERTopic
from gensim.test.utils import datapath
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from topiclabel_plugins import label_topics

docs = Path(datapath("lee_background.cor")).read_text(encoding="utf-8").splitlines()

topic_model = BERTopic(
    embedding_model=make_pipeline(
        TfidfVectorizer(stop_words="english", min_df=3), TruncatedSVD(20, random_state=0)
    ),
    umap_model=Normalizer(),
    hdbscan_model=KMeans(10, n_init=5, random_state=0),
).fit(docs)
print(label_topics(topic_model, docs), end="\n\n")

story = next(number for number, doc in enumerate(docs) if doc.count("Arafat") > 3)
topic_model.set_topic_labels({topic_model.topics_[story]: "Middle East"})
others = [topic for topic in range(10) if topic != topic_model.topics_[story]]
topic_model.merge_topics(docs, others[-2:])
topic_model.delete_topics([max(set(topic_model.topics_) - {topic_model.topics_[story]})])

labels = label_topics(topic_model, docs)
print(labels)
print(labels.changes)
