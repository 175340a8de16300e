"""Fit a model on the 300 news stories that gensim ships, and name its topics."""

from pathlib import Path

from gensim.test.utils import datapath
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from topiclabel_plugins import label_topics

texts = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
vectorizer = TfidfVectorizer(stop_words="english", min_df=3, max_df=0.3)
model = make_pipeline(vectorizer, NMF(8, random_state=0)).fit(texts)

labels = label_topics(model, texts)
print(labels)
