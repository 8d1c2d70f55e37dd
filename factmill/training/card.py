"""A model card, from what a run did and measured."""

import json
from collections.abc import Iterable, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

import factmill
from factmill.training.recipe import DEV
from factmill.training.run import PLAN_FILE, WORK_FOLDER, Run
from factmill.training.stages import RECORD_FILE

_FIGURES = {
    "F1, given entities": ("given_entities", "f1"),
    "Macro F1, given entities": ("given_entities", "macro_f1"),
    "PosEvi F1, given entities": ("given_entities", "pos_evi_f1"),
    "Mention F1": ("end_to_end", "mention_f1"),
    "Cluster F1": ("end_to_end", "cluster_f1"),
    "F1 end to end, strict": ("end_to_end", "f1"),
    "F1 end to end, by name": ("end_to_end", "f1_by_name"),
}


def model_card(run: Run, report: dict[str, Any]) -> str:
    recipe, architecture = run.recipe, run.config.architecture
    encoder = architecture.encoder
    facts = [
        ["Trained by", f"`factmill train`, version {factmill.__version__}"],
        ["Encoder", Path(encoder).name if Path(encoder).is_absolute() else encoder],
        ["Started from", run.start.path.name if run.start else "the encoder alone"],
        ["Language", run.config.language],
        ["Entity types", ", ".join(architecture.entity_types)],
        ["Relations", str(len(architecture.relations))],
    ]
    figures = [
        [name, f"{report[part][key]:.1f}"]
        for name, (part, key) in _FIGURES.items()
        if part in report
    ]
    data = [
        [name, path.name, f"`{run.plan['data'][name][:16]}`"] for name, path in run.paths.items()
    ]
    sections = [
        f"# {run.out.name}",
        f"{recipe.description or 'A factmill model'}.",
        _table(["", ""], facts),
        "## Figures",
        f"Percent, on the {len(run.dev.documents):,} documents of `{run.paths[DEV].name}`. "
        "They were not trained on, but the thresholds and the calibration were fitted on them. "
        "Expect less on other kinds of text.",
        _table(["figure", "value"], figures),
        "## Training",
        _table(
            ["stage", "documents", "epochs", "encoder", "time", "documents/s", "hardware"],
            (_stage_row(run, name) for name in recipe.stages),
        ),
        _table(["data", "file", "SHA-256 starts with"], data),
        f"`{WORK_FOLDER}/{PLAN_FILE}` has every setting.",
    ]
    return "\n\n".join(sections) + "\n"


def _stage_row(run: Run, name: str) -> list[object]:
    stage = run.recipe.stages[name]
    record = json.loads((run.work / name / RECORD_FILE).read_bytes())
    counts = record["documents"].items()
    documents = ", ".join(f"{stage.data[key]} × {count:,} {key}" for key, count in counts)
    tuning = f"LoRA, rank {stage.lora_rank}" if stage.lora_rank else "fine-tuned whole"
    seconds = record["end"]["seconds"]
    return [
        name,
        documents,
        *(["", "labels them"] if stage.task == "label" else [f"{stage.epochs:g}", tuning]),
        timedelta(seconds=round(seconds)),
        f"{record['end']['documents'] / seconds:,.1f}",
        f"{record['processes']} × {record['device']}, threads: {record['threads']}",
    ]


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([str(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
