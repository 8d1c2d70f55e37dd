"""Scoring a model, or any system's predictions, on labelled documents."""

import math
import os
from collections.abc import Callable, Container, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from factmill.schemas.docred import LabelledDocument
from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath
from factmill.schemas.model import DEFAULT_MODEL, Calibration
from factmill.training import matching, metrics
from factmill.training.calibration import calibration_error
from factmill.training.files import check_lengths, load_documents, load_predictions, write_result
from factmill.training.matching import Prediction
from factmill.training.metrics import NamedFact, Outcomes
from factmill.training.plots import plot_calibration, plot_precision_recall, require_matplotlib

if TYPE_CHECKING:
    from factmill.workers.precision import Precision

Rule = Literal["given entities", "strict", "by name"]
Meter = Callable[[int], AbstractContextManager[Callable[[], object]]]
"""Given the number of documents, a block that holds a function to call after each."""


def evaluate(
    data: FilePath,
    *,
    model: FilePath | None = None,
    predictions: FilePath | None = None,
    end_to_end: bool = False,
    fusion: bool = False,
    train: FilePath | None = None,
    threshold: float | None = None,
    limit: int | None = None,
    result: FilePath | None = None,
    plots: FilePath | None = None,
    device: str = "auto",
    precision: "Precision" = "auto",
    meter: Meter = lambda _: nullcontext(lambda: None),
) -> dict[str, Any]:
    """Every metric, in percent. docs/evaluation.md explains the options and the figures."""
    if predictions and (model or fusion):
        raise FactmillError("predictions are scored as they are, with no model and no fusion")
    if result and end_to_end:
        raise FactmillError("result.json refers to the given entities, so it cannot be end to end")
    if limit is not None and limit < 1:
        raise FactmillError(f"the limit must be at least 1, not {limit}")
    if plots:
        require_matplotlib()
    everything = load_documents(data)
    documents = everything[:limit]
    unlabelled = [document.title for document in documents if document.labels is None]
    if unlabelled and not result:
        raise FactmillError(
            f"{data}: {unlabelled[0]!r} has no labels, so only --result is possible"
        )
    training_facts = metrics.named_facts(load_documents(train)) if train else None

    if predictions:
        calibration = None
        outputs = load_predictions(predictions, everything, own_entities=end_to_end)[:limit]
    else:
        from factmill.training.predicting import predict
        from factmill.workers.model import Model

        check_lengths(documents, data)
        loaded = Model.load(os.fspath(model or DEFAULT_MODEL), device=device, precision=precision)
        calibration = loaded.config.calibration(has_annotation=not end_to_end)
        passages, outputs = [document.passage for document in documents], []
        with meter(len(documents)) as advance:
            for output in predict(loaded, passages, end_to_end=end_to_end, fusion=fusion):
                outputs.append(output)
                advance()
    if threshold is None:
        threshold = calibration.threshold if calibration else -math.inf

    if result:
        write_result(result, documents, outputs, threshold)
    if unlabelled:
        return {"documents": len(documents)}
    rules: list[Rule] = ["strict", "by name"] if end_to_end else ["given entities"]
    judged = {rule: judge(documents, outputs, rule, training_facts or ()) for rule in rules}
    if plots:
        _plot(judged, calibration, Path(plots))
    report = summarise(documents, outputs, judged, threshold, calibration)
    return report | {"ign_f1": None} if training_facts is None else report


def judge(
    documents: Sequence[LabelledDocument],
    predictions: Sequence[Prediction],
    rule: Rule,
    training_facts: Container[NamedFact] = (),
) -> Outcomes:
    outcomes = Outcomes()
    for document, prediction in zip(documents, predictions, strict=True):
        passage, candidates = prediction.passage, prediction.candidates
        if rule == "by name":
            matches = matching.match_by_name(document, matching.entity_names(passage), candidates)
        elif rule == "strict":
            matches = matching.match_by_spans(document, passage.entities, candidates)
        else:
            matches = matching.match_by_number(document, candidates)
        outcomes.add(document, prediction, matches, training_facts)
    return outcomes


def summarise(
    documents: Sequence[LabelledDocument],
    predictions: Sequence[Prediction],
    judged: dict[Rule, Outcomes],
    threshold: float,
    calibration: Calibration | None,
) -> dict[str, Any]:
    """The first rule gives the main figures. The calibration is checked under the last."""
    main, *others = judged.values()
    last = others[-1] if others else main
    accepted = main.above(threshold)
    report: dict[str, Any] = {
        "documents": len(documents),
        "threshold": threshold if math.isfinite(threshold) else None,
        **_headline(main, threshold),
        "ign_f1": accepted.ign_f1(),
        **accepted.evidence_scores(),
    }
    if by_name := judged.get("by name"):
        report |= {f"{key}_by_name": value for key, value in _headline(by_name, threshold).items()}
        found, true = ([each.passage for each in side] for side in (predictions, documents))
        report |= metrics.entity_scores(found, true)
    if calibration:
        probabilities = list(map(calibration.probability, last.margins))
        report["calibration_error"] = 100 * calibration_error(probabilities, last.correct)
    return report | accepted.breakdown()


def _headline(outcomes: Outcomes, threshold: float) -> dict[str, float]:
    best_threshold, best_f1 = outcomes.curve().best()
    best = {"best_f1": 100 * best_f1, "best_threshold": best_threshold}
    return outcomes.above(threshold).scores() | best


def _plot(judged: dict[Rule, Outcomes], calibration: Calibration | None, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    curves = {str(rule): outcomes.curve() for rule, outcomes in judged.items()}
    plot_precision_recall(curves, folder / "precision-recall.png")
    outcomes = [*judged.values()][-1]
    scores = outcomes.margins
    if calibration:
        scores = list(map(calibration.probability, scores))
    # Another system's scores have a calibration only if they are probabilities.
    if any(scores) and all(0 <= score <= 1 for score in scores):
        plot_calibration(scores, outcomes.correct, folder / "calibration.png")
