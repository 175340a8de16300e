"""BERTopic's quick start on 300 news stories, plus one line. BERTopic downloads MiniLM (90 MB)."""

from pathlib import Path

from bertopic import BERTopic
from gensim.test.utils import datapath

from topiclabel_plugins import label_topics

docs = Path(datapath("lee_background.cor")).read_text(encoding="utf-8").splitlines()

topic_model = BERTopic()
topics, probs = topic_model.fit_transform(docs)

label_topics(topic_model, docs)

print(topic_model.get_topic_info()[["Topic", "Count", "Name", "CustomName"]].to_string(index=False))
