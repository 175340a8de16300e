"""scikit-learn's topic extraction with NMF and LDA, on gensim's news stories, and one more line."""

from pathlib import Path

from gensim.test.utils import datapath
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline

from topiclabel_plugins import from_sklearn, label_topics

texts = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
words = {"max_df": 0.95, "min_df": 2, "max_features": 1000, "stop_words": "english"}

nmf = make_pipeline(TfidfVectorizer(**words), NMF(10, init="nndsvda", random_state=1)).fit(texts)
print(label_topics(nmf, texts))

# Outside a Pipeline, the model does not know its words.
vectorizer = CountVectorizer(**words)
lda = LatentDirichletAllocation(10, max_iter=20, random_state=0).fit(
    vectorizer.fit_transform(texts)
)
print(label_topics(from_sklearn(lda, vectorizer), texts))
print(lda.topic_labels)
