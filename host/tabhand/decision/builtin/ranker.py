"""One model that chooses a task's control, the way to it, the save button and the confirmation.

It compares texts in spaces of its own, tuned on goals and the labels that served them.
"""

from collections.abc import Sequence

import numpy as np

from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.features import Question
from tabhand.decision.builtin.scorer import Ranking, probabilities
from tabhand.models.layers import Floats, Weights, linear


def rank(weights: Weights, question: Question, among: Sequence[Control]) -> Ranking[Control]:
    if not (controls := question.shortlist(among)):
        return Ranking()
    table = with_labels(weights, question.table(controls), question.label_vectors(controls))
    chances = probabilities(weights, "rank", table, question.prior(controls))
    return Ranking.of(controls, [control.key for control in controls], chances)


def with_labels(weights: Weights, table: Floats, vectors: Floats) -> Floats:
    """A label says something whatever the goal: Help leads nowhere, and Cancel saves nothing."""
    return np.hstack([table, np.tanh(linear(weights, "label", vectors))])
