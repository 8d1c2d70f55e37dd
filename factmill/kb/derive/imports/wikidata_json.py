"""Wikidata's JSON: a dump or JSON Lines, with one entity a line, or a saved answer of its API."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import orjson

from factmill.kb.derive.imports.files import Row

Entity = dict[str, Any]


def is_json(first_line: str) -> bool:
    opening = first_line.strip()
    return opening == "[" or opening.startswith(("{", "[{", "[ {", "[]"))


def read_rows(
    first_line: str, lines: Iterator[str], rows_of: Callable[[Entity], Iterable[Row]]
) -> Iterator[Row]:
    try:
        for entity in _read_entities(first_line, lines):
            yield from rows_of(entity)
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("it is JSON, but not Wikidata's entities") from error


def _read_entities(first_line: str, lines: Iterator[str]) -> Iterator[Entity]:
    is_array = first_line.strip() == "["
    is_closed = not is_array
    for number, line in enumerate(lines if is_array else chain([first_line], lines)):
        record = line.strip().strip(",")
        if record in ("", "]"):
            is_closed |= record == "]"
            continue
        try:
            parsed = orjson.loads(record)
        except orjson.JSONDecodeError as error:
            if number:
                raise ValueError(f"entity {number + 1:,} is not JSON: {error.msg}") from error
            # Indented JSON, which no dump is.
            yield from _entities(orjson.loads("[" * is_array + line + "".join(lines)))
            return
        yield from _entities(parsed)
    if not is_closed:
        raise ValueError("it is cut short, before its closing ]")


def sitelinks(entity: Entity) -> Iterator[tuple[str, str, str]]:
    """The QID, wiki and title of each of the entity's pages."""
    qid = entity["id"]
    for wiki, link in (entity.get("sitelinks") or {}).items():
        yield qid, wiki, link["title"]


def best_values(entity: Entity) -> Iterator[tuple[str, Any]]:
    """Each property's values of the best rank, as in Wikidata's truthy dumps."""
    for relation, claims in (entity.get("claims") or {}).items():
        best = "preferred" if any(each.get("rank") == "preferred" for each in claims) else "normal"
        for claim in claims:
            if claim.get("rank", "normal") == best and "datavalue" in claim["mainsnak"]:
                yield relation, claim["mainsnak"]["datavalue"]["value"]


def _entities(parsed: Any) -> Iterable[Entity]:
    if not isinstance(parsed, dict):
        return list(parsed)
    return list(parsed["entities"].values()) if "entities" in parsed else [parsed]
