"""Charts of an evaluation."""

import importlib.util
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from factmill.schemas.errors import FactmillError
from factmill.training.calibration import Curve, reliability

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def require_matplotlib() -> None:
    if not importlib.util.find_spec("matplotlib"):
        raise FactmillError("plots need matplotlib: install factmill with its extra [train]")


def plot_precision_recall(curves: Mapping[str, Curve], path: Path) -> None:
    figure, axes = _unit_square("recall", "precision")
    for name, curve in curves.items():
        axes.plot(curve.recall, curve.precision, label=f"{name}: best F1 {curve.best()[1]:.1%}")
    axes.legend()
    figure.savefig(path)


def plot_calibration(probabilities: Sequence[float], correct: Sequence[bool], path: Path) -> None:
    figure, axes = _unit_square("stated probability", "share correct")
    claimed, observed, _ = reliability(probabilities, correct)
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    axes.plot(claimed, observed, marker="o")
    figure.savefig(path)


def _unit_square(x_label: str, y_label: str) -> tuple["Figure", "Axes"]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 5), dpi=150, layout="constrained")
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label, xlim=(0, 1), ylim=(0, 1.01))
    axes.grid(alpha=0.3)
    return figure, axes
