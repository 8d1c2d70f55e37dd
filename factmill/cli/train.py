import argparse
import tomllib
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import factmill
from factmill.pipeline.progress import Progress
from factmill.training.recipe import shipped_recipes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", metavar="RECIPE", help=f"a TOML file, or {', '.join(shipped_recipes())}")
    add("--out", required=True, metavar="DIR", help="a new folder, or that of a run to resume")
    pairs = {"--data": ("NAME=PATH", "an input of the recipe"), "--set": ("KEY=VALUE", "a setting")}
    for option, (metavar, what) in pairs.items():
        add(option, nargs="+", action="extend", default=[], type=_pair, metavar=metavar, help=what)
    add("--device", choices=["auto", "cpu", "cuda"], default="auto")
    add("--workers", type=int, default=1, metavar="N", help="share each batch among N devices")


def run(arguments: argparse.Namespace) -> None:
    launcher = None
    if arguments.workers != 1:
        from factmill.pipeline.ray_train import RayTrain

        launcher = RayTrain(arguments.workers)
    with _Meters() as meters:
        report = factmill.train(
            arguments.recipe,
            arguments.out,
            dict(arguments.data),
            settings={key: _value(text) for key, text in arguments.set},
            device=arguments.device,
            launcher=launcher,
            on_point=meters.show,
        )
    for name, figures in ({"": report} if "given_entities" in report else report).items():
        _print_figures(Path(arguments.out, name), figures)


def _print_figures(model: Path, report: dict[str, Any]) -> None:
    print(f"Wrote the model {model}. On dev:")
    print(f"F1 {report['given_entities']['f1']:.1f} with given entities")
    if end_to_end := report.get("end_to_end"):
        print(f"F1 {end_to_end['f1_by_name']:.1f} by name and {end_to_end['f1']:.1f} strict")


class _Meters(ExitStack):
    """One progress bar after another. Each counts from its first point, which may be far in."""

    _stage: str | None = None

    def show(self, stage: str, point: dict[str, float]) -> None:
        documents, step = int(point["documents"]), int(point.get("step", 0))
        if stage != self._stage:
            self.close()
            left = int(point.get("steps", 0)) - step
            meter = Progress(shown=True).stage(stage, unit="documents", total_work=left or None)
            self._stage, self._advance = stage, self.enter_context(meter)
            self._last = documents, step
        self._advance(documents - self._last[0], step - self._last[1])
        self._last = documents, step


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} has no '='")
    return name, value


def _value(text: str) -> object:
    """A TOML value, or else the text as it is, so that names need no quotes."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text
