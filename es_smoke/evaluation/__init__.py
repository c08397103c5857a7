"""How often the labels are right: for the live index, or in the paper's cross-validated experiment."""

from es_smoke.evaluation.experiment import cross_validate, score_index
from es_smoke.evaluation.figures import Evaluation, Figures

__all__ = ["Evaluation", "Figures", "cross_validate", "score_index"]
