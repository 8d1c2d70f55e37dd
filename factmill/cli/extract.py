import argparse
import sys
from dataclasses import asdict, replace
from pathlib import Path

import factmill
from factmill.cli.output import FORMATS, print_rows
from factmill.pipeline.sources.rows import MAX_TEXT_BYTES, NOT_UTF8, TOO_LONG
from factmill.schemas.documents import Content
from factmill.schemas.model import DEFAULT_MODEL
from factmill.workers.markdown import content_from_markdown
from factmill.workers.plain_text import content_from_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="text or Markdown; - for standard input")
    parser.add_argument("--model", default=DEFAULT_MODEL, metavar="NAME|DIR")
    parser.add_argument("--min-confidence", type=float, metavar="P")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--format", choices=FORMATS, default="table")


def run(arguments: argparse.Namespace) -> None:
    content = _read(arguments.file)
    extractor = factmill.Extractor.load(arguments.model, device=arguments.device)
    facts = extractor(content, min_confidence=arguments.min_confidence).facts
    rows = [asdict(replace(fact, confidence=round(fact.confidence, 3))) for fact in facts]
    columns = ["subject", "relation", "object", "confidence", "evidence"]
    if arguments.format == "json":
        columns.insert(1, "relation_id")
    else:
        for row in rows:
            row["evidence"] = " ".join(each["sentence"] for each in row["evidence"])
    print_rows(columns, [[row[name] for name in columns] for row in rows], arguments.format)


def _read(file: str) -> Content:
    with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
        data = stream.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise factmill.FactmillError(f"{file} has {TOO_LONG}")
    try:
        text = data.decode()
    except UnicodeDecodeError:
        raise factmill.FactmillError(f"{file} is {NOT_UTF8}") from None
    is_markdown = file.lower().endswith((".md", ".markdown"))
    return content_from_markdown(text) if is_markdown else content_from_text(text)
