"""Measures of labels, and of the people who review them."""

from topiclabel_plugins.evaluation.agreement import Agreement, reviewer_agreement
from topiclabel_plugins.evaluation.studies import write_ranking_study, write_rating_study
from topiclabel_plugins.evaluation.study_scores import StudyScores, score_study

__all__ = [
    "Agreement",
    "StudyScores",
    "reviewer_agreement",
    "score_study",
    "write_ranking_study",
    "write_rating_study",
]
