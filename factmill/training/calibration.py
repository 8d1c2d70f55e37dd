"""From margins and their outcomes to probabilities and a threshold."""

import dataclasses
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from factmill.schemas.model import Calibration

Floats = NDArray[np.float64]

_KNEES = np.linspace(0.05, 0.95, 19)
_NEWTON_STEPS = 30
# Pulls the fit towards sigmoid(margin), which keeps it finite on few or separable outcomes.
_PRIOR = np.array([1.0, 0.0, 0.0])


@dataclass(frozen=True)
class Curve:
    """Precision and recall, as fractions, at each distinct margin, going down."""

    thresholds: Floats
    precision: Floats
    recall: Floats

    @classmethod
    def of(cls, margins: ArrayLike, correct: ArrayLike, true_count: int) -> Self:
        values = np.asarray(margins, dtype=float)
        order = np.argsort(-values)
        values, hits = values[order], np.cumsum(np.asarray(correct, dtype=float)[order])
        # No threshold can part equal margins.
        ends = np.flatnonzero(values != np.append(values[1:], np.nan))
        return cls(values[ends], hits[ends] / (ends + 1), hits[ends] / max(true_count, 1))

    def best(self) -> tuple[float, float]:
        """The threshold with the highest F1, and that F1."""
        if not len(self.thresholds):
            return 0.0, 0.0
        f1 = 2 * self.precision * self.recall / np.maximum(self.precision + self.recall, 1e-12)
        return float(self.thresholds[f1.argmax()]), float(f1.max())


def fit_calibration(margins: ArrayLike, correct: ArrayLike, true_count: int) -> Calibration:
    """The likeliest rising calibration curve, with the threshold that gives the best F1.

    `margins` and `correct` describe the candidates. `true_count` counts the true triples, also
    those that no candidate matches.
    """
    values, outcomes = np.asarray(margins, dtype=float), np.asarray(correct, dtype=float)
    threshold, _ = Curve.of(values, outcomes, true_count).best()
    # With the knee d fixed, the rest is a logistic regression.
    knees = np.quantile(values, _KNEES) if len(values) else ()
    fits = [_fit_at_knee(values, outcomes, float(knee)) for knee in knees]
    rising = [(loss, fit) for loss, fit in fits if fit.a > 0 and fit.a + fit.c > 0]
    _, best = min(rising, key=lambda each: each[0], default=(0.0, Calibration()))
    return dataclasses.replace(best, threshold=threshold)


def margin_at(calibration: Calibration, probability: float) -> float:
    """The inverse of `Calibration.probability`."""
    low, high = -100.0, 100.0
    while high - low > 1e-6:
        middle = (low + high) / 2
        if calibration.probability(middle) < probability:
            low = middle
        else:
            high = middle
    return high


def reliability(probabilities: ArrayLike, correct: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """For each tenth of the scale that is in use: mean probability, share correct and count."""
    values = np.asarray(probabilities, dtype=float)
    bins = np.minimum(values * 10, 9).astype(int)
    counts = np.bincount(bins).astype(float)
    used = counts > 0
    claimed = np.bincount(bins, values)[used] / counts[used]
    observed = np.bincount(bins, np.asarray(correct, dtype=float))[used] / counts[used]
    return claimed, observed, counts[used]


def calibration_error(probabilities: ArrayLike, correct: ArrayLike) -> float:
    """The expected calibration error: how far the stated probability is from the share correct."""
    claimed, observed, counts = reliability(probabilities, correct)
    return float(np.abs(claimed - observed) @ counts / max(counts.sum(), 1))


def _fit_at_knee(margins: Floats, outcomes: Floats, knee: float) -> tuple[float, Calibration]:
    inputs = np.stack([margins, np.ones_like(margins), np.logaddexp(0, margins - knee)], axis=1)
    weights = np.zeros(3)
    for _ in range(_NEWTON_STEPS):
        probabilities = (1 + np.tanh(inputs @ weights / 2)) / 2
        gradient = inputs.T @ (probabilities - outcomes) + weights - _PRIOR
        curvature = (inputs.T * probabilities * (1 - probabilities)) @ inputs + np.eye(3)
        step = np.linalg.solve(curvature, gradient)
        weights -= step
        if np.abs(step).max() < 1e-6:
            break
    logits = inputs @ weights
    a, b, c = weights.tolist()
    loss = float((np.logaddexp(0, logits) - outcomes * logits).sum())
    return loss, Calibration(a=a, b=b, c=c, d=knee)
