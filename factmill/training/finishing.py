"""The end of a run: calibrating on dev, and writing the model folder."""

import dataclasses
import json
import math
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from factmill.schemas.model import CARD_FILE, CONFIG_FILE, Calibration, ModelConfig
from factmill.training.calibration import fit_calibration, margin_at
from factmill.training.card import model_card
from factmill.training.evaluation import Rule, judge, summarise
from factmill.training.predicting import predict
from factmill.training.run import Run
from factmill.training.stages import write_networks
from factmill.training.weights import Weights
from factmill.workers.model import Model

RELATION_SET_FILE = "relations.json"
REPORT_FILE = "dev.json"
FLOOR_PROBABILITY = 0.05
# Calibration looks at margins well below any floor that it may then choose.
_CALIBRATION_FLOOR = -6.0


def finish(run: Run, networks: dict[str, Weights], device: str) -> None:
    """The config comes last, so that a folder is a model only when it is whole."""
    with TemporaryDirectory(dir=run.work) as temporary:
        folder = Path(temporary)
        write_networks(folder, {task: _for_shipping(each) for task, each in networks.items()})
        _with_architecture(run.config, margin_floor=_CALIBRATION_FLOOR).write(folder)
        model = Model.load(folder, device=device)
        given, given_report = _calibrate(run, model, ["given entities"])
        predicted, report = given, {"given_entities": given_report}
        if "tagger" in networks:
            predicted, report["end_to_end"] = _calibrate(run, model, ["strict", "by name"])
        floor = min(min(margin_at(c, FLOOR_PROBABILITY), c.threshold) for c in (given, predicted))
        config = dataclasses.replace(
            _with_architecture(
                run.config, margin_floor=max(math.floor(floor * 10) / 10, _CALIBRATION_FLOOR)
            ),
            relation_set=_store_relation_set(run),
            given_entities=given,
            predicted_entities=predicted,
        )
        _with_own_encoder(run, config).write(folder)
        (folder / CARD_FILE).write_text(model_card(run, report), encoding="utf-8")
        (run.work / REPORT_FILE).write_text(json.dumps(report, indent=1), encoding="utf-8")
        for path in sorted(folder.iterdir(), key=lambda each: each.name == CONFIG_FILE):
            path.replace(run.out / path.name)


def _calibrate(run: Run, model: Model, rules: list[Rule]) -> tuple[Calibration, dict[str, Any]]:
    """Fit under the last rule, and report under all."""
    documents = run.dev.documents
    passages = [document.passage for document in documents]
    predictions = list(predict(model, passages, end_to_end="strict" in rules))
    judged = {rule: judge(documents, predictions, rule) for rule in rules}
    outcomes = judged[rules[-1]]
    calibration = fit_calibration(outcomes.margins, outcomes.correct, len(outcomes.truths))
    report = summarise(documents, predictions, judged, calibration.threshold, calibration)
    return calibration, report | {"ign_f1": None}


def _for_shipping(weights: Weights) -> Weights:
    """Half precision for matrices, but not for a whole encoder, whose changes are too fine."""
    return {
        name: tensor.half()
        if ".lora_" in name or (name.startswith("head.") and tensor.dim() > 1)
        else tensor
        for name, tensor in weights.items()
    }


def _store_relation_set(run: Run) -> str:
    name = run.recipe.model.relation_set
    if name and not Path(name).is_file():  # A shipped set, whose later improvements then apply.
        return name
    content = json.dumps(run.relation_set.to_dict(), ensure_ascii=False, indent=1)
    (run.out / RELATION_SET_FILE).write_text(content, encoding="utf-8")
    return RELATION_SET_FILE


def _with_own_encoder(run: Run, config: ModelConfig) -> ModelConfig:
    """An encoder from a folder is copied in, so that the model can be moved."""
    source = Path(config.architecture.encoder)
    if not source.is_absolute():
        return config
    (run.out / "encoder").mkdir(exist_ok=True)
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        if (source / name).exists():
            shutil.copyfile(source / name, run.out / "encoder" / name)
    return _with_architecture(config, encoder="encoder")


def _with_architecture(config: ModelConfig, **changes: Any) -> ModelConfig:
    return dataclasses.replace(
        config, architecture=dataclasses.replace(config.architecture, **changes)
    )
