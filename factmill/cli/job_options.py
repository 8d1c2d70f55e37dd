"""The options that `build` and `update` share. Each is the keyword of the Python twin."""

import argparse
from dataclasses import dataclass
from typing import Any


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = _group(parser, "reading")
    add(
        "--sections", choices=["lead", "all"], help="how much of an article to read (default: lead)"
    )
    for role in ("text", "id", "title"):
        add(f"--{role}-column", metavar="NAME", help=f"the column or field with each row's {role}")
    add("--templates", metavar="FILE", help="more rules for wikitext templates, in TOML")


def add_job_options(parser: argparse.ArgumentParser) -> None:
    add_reading_options(parser)
    add = _group(parser, "facts")
    add("--model", metavar="NAME|DIR", help="base, small, ja or a folder (default: by language)")
    add("--min-confidence", type=float, metavar="P", help="accept facts from this probability up")
    add(
        "--fusion",
        action=argparse.BooleanOptionalAction,
        help="score each fact again on its evidence alone; slow, and off by default",
    )
    add("--ids", metavar="FILE", help="Wikidata ids: page_props.sql.gz, a JSON dump or a table")
    add("--reference", metavar="FILE", help="a KB to compare with: Wikidata JSON or N-Triples")
    add("--aliases", metavar="KB", help="a KB built from Wikipedia, to link names against")

    add = _group(parser, "running")
    add("--address", metavar="RAY", help="run on this Ray cluster; 'auto' on one of its nodes")
    add("--device", choices=["auto", "cpu", "cuda"], help="default: GPUs if there are any")
    add("--workers", type=int, metavar="N", help="at most this many model workers")
    add("--quiet", dest="progress", action="store_false", help="show no progress")


def keywords(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name, value in vars(arguments).items() if name != "run"}
    return given | {"inputs": list(map(_Location, arguments.inputs)) or None}


def _group(parser: argparse.ArgumentParser, title: str) -> Any:
    return parser.add_argument_group(title, argument_default=argparse.SUPPRESS).add_argument


@dataclass(frozen=True)
class _Location:
    """A path or URL. In a list of plain strings, one that reads as prose would be a text."""

    spelling: str

    def __fspath__(self) -> str:
        return self.spelling
