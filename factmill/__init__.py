"""Turn Wikipedia dumps, or any text, into a knowledge base whose facts carry their evidence."""

import importlib
from typing import TYPE_CHECKING

from factmill.schemas.errors import FactmillError

if TYPE_CHECKING:
    from factmill.kb.knowledge_base import KnowledgeBase, open
    from factmill.kb.review.applying import review
    from factmill.kb.status import status
    from factmill.pipeline.jobs import build, rollback, update
    from factmill.pipeline.label.job import label
    from factmill.pipeline.preparing import prepare
    from factmill.training.annotation.exporting import review_export
    from factmill.training.annotation.importing import review_import
    from factmill.training.annotation.projection import project_export, project_import
    from factmill.training.evaluation import evaluate
    from factmill.training.train import train
    from factmill.workers.extractor import Extractor

__version__ = "0.3.0"
__all__ = [
    "Extractor",
    "FactmillError",
    "KnowledgeBase",
    "build",
    "evaluate",
    "label",
    "open",
    "prepare",
    "project_export",
    "project_import",
    "review",
    "review_export",
    "review_import",
    "rollback",
    "status",
    "train",
    "update",
]

# Imported on first use, so that a query waits for neither torch nor Ray.
_HOMES = {
    "Extractor": "workers.extractor",
    "KnowledgeBase": "kb.knowledge_base",
    "build": "pipeline.jobs",
    "evaluate": "training.evaluation",
    "label": "pipeline.label.job",
    "open": "kb.knowledge_base",
    "prepare": "pipeline.preparing",
    "project_export": "training.annotation.projection",
    "project_import": "training.annotation.projection",
    "review": "kb.review.applying",
    "review_export": "training.annotation.exporting",
    "review_import": "training.annotation.importing",
    "rollback": "pipeline.jobs",
    "status": "kb.status",
    "train": "training.train",
    "update": "pipeline.jobs",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'factmill' has no attribute '{name}'")
    return getattr(importlib.import_module(f"factmill.{_HOMES[name]}"), name)
