"""A series: several models from one recipe, of which the later learn from the earlier."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from factmill.schemas.errors import FactmillError
from factmill.training.recipe import SERIES, Recipe
from factmill.training.run import Run, check_data


def series_runs(
    fields: dict[str, Any], name: str, paths: Mapping[str, Path], out: Path
) -> Iterator[tuple[str, Run]]:
    """Each model's run, once the one before is done. A `label` stage becomes an input to the rest.

    Faulty settings and missing data are refused before the first.
    """
    recipes = _recipes(fields, name)
    inputs: dict[str, str] = {}
    used, made = set[str](), set[str]()
    for recipe in recipes.values():
        inputs |= {key: what for key, what in recipe.inputs.items() if key not in made}
        used |= recipe.used_inputs
        made.update(_label_stages(recipe))
    check_data(paths, inputs, used)

    known = dict(paths)
    for model, recipe in recipes.items():
        run = Run(recipe, {key: known[key] for key in recipe.inputs if key in known}, out / model)
        yield model, run
        known |= {stage: run.work / stage for stage in _label_stages(recipe)}


def _recipes(fields: dict[str, Any], name: str) -> dict[str, Recipe]:
    models = fields[SERIES]
    if strays := fields.keys() - {SERIES, "description"}:
        raise FactmillError(f"recipe {name}: put {min(strays)} under {SERIES}.NAME")
    if not (isinstance(models, dict) and all(isinstance(each, dict) for each in models.values())):
        raise FactmillError(f"recipe {name}: {SERIES} must hold a table for each model")
    if odd := [model for model in models if not model.replace("-", "_").isidentifier()]:
        raise FactmillError(f"recipe {name}: the model's name '{odd[0]}' must be one word")
    return {model: Recipe.of(table, f"{name}, model {model}") for model, table in models.items()}


def _label_stages(recipe: Recipe) -> list[str]:
    return [name for name, stage in recipe.stages.items() if stage.task == "label"]
