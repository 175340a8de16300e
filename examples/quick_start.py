"""Fit a model on the 300 news stories that gensim ships, and name its topics."""

from pathlib import Path

import tomotopy
from gensim.parsing.preprocessing import preprocess_string
from gensim.test.utils import datapath

from topiclabel_plugins import label_topics

texts = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
model = tomotopy.LDAModel(k=10, min_df=3, rm_top=10, seed=1)
for text in texts:
    model.add_doc(preprocess_string(text))
model.train(500, workers=1)

labels = label_topics(model, texts)
print(labels)
