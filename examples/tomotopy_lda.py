"""tomotopy's LDA example on the news stories that gensim ships, and one more line."""

from pathlib import Path

import tomotopy as tp
from gensim.parsing.preprocessing import STOPWORDS
from gensim.test.utils import datapath

from topiclabel_plugins import label_topics

texts = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
corpus = tp.utils.Corpus(
    tokenizer=tp.utils.SimpleTokenizer(), stopwords=lambda word: len(word) < 3 or word in STOPWORDS
)
corpus.process(texts)
model = tp.LDAModel(k=10, min_df=3, rm_top=5, corpus=corpus, seed=0)
model.train(500, workers=1)

labels = label_topics(model)  # A model made from a Corpus keeps its texts.

print(labels)
model.summary(params=False)
