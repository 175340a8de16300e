"""Measures of labels, and of the people who review them."""

from topiclabel_plugins.evaluation.agreement import Agreement, reviewer_agreement
from topiclabel_plugins.evaluation.comparison import compare
from topiclabel_plugins.evaluation.gold import (
    aligned_gold_labels,
    gold_labels,
    meaningless_topics,
    topic_entropy,
)
from topiclabel_plugins.evaluation.lin import lin_score
from topiclabel_plugins.evaluation.resampling import stability
from topiclabel_plugins.evaluation.studies import write_ranking_study, write_rating_study
from topiclabel_plugins.evaluation.study_scores import StudyScores, score_study

__all__ = [
    "Agreement",
    "StudyScores",
    "aligned_gold_labels",
    "compare",
    "gold_labels",
    "lin_score",
    "meaningless_topics",
    "reviewer_agreement",
    "score_study",
    "stability",
    "topic_entropy",
    "write_ranking_study",
    "write_rating_study",
]
