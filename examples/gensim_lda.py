"""gensim's LDA tutorial on the news stories that it ships, and one more line.

The tutorial lemmatises with WordNet, which is a download. This script stems instead.
"""

from pathlib import Path

from gensim.corpora import Dictionary
from gensim.models import LdaModel, Phrases
from gensim.parsing.preprocessing import preprocess_string
from gensim.test.utils import datapath

from topiclabel_plugins import label_topics

texts = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
documents = [preprocess_string(text) for text in texts]
bigrams = Phrases(documents, min_count=20)
for document in documents:
    document += [token for token in bigrams[document] if "_" in token]

dictionary = Dictionary(documents)
dictionary.filter_extremes(no_below=5, no_above=0.5)
corpus = [dictionary.doc2bow(document) for document in documents]
model = LdaModel(
    corpus,
    num_topics=10,
    id2word=dictionary,
    alpha="auto",
    eta="auto",
    passes=20,
    iterations=400,
    eval_every=None,
    random_state=0,
)

labels = label_topics(model, texts)

print(labels)
print(model.topic_labels)
