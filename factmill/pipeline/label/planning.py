"""The pass before labelling: which texts are left, and what is known of them beforehand."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from factmill.kb.derive.imports import formats
from factmill.kb.engine import literal
from factmill.kb.layers import Parts, Workspace, open_workspace
from factmill.kb.storage import WORK, Storage
from factmill.pipeline.batches import Batch, write_batches
from factmill.pipeline.reading import STAGED
from factmill.schemas import docred
from factmill.schemas.docred_files import json_items
from factmill.schemas.errors import FactmillError
from factmill.schemas.layers import MENTIONS
from factmill.schemas.model import ModelConfig
from factmill.schemas.silver import SILVER
from factmill.workers.annotated import annotated_content

# What the actors look things up in.
TEXTS = f"{WORK}/texts.parquet"
TITLES = f"{WORK}/titles.parquet"
STATEMENTS = f"{WORK}/statements.parquet"

_GIVEN = pa.schema([("text", pa.string()), MENTIONS.field("mentions"), SILVER.field("labels")])


@dataclass(frozen=True, kw_only=True)
class Request:
    storage: Storage
    config: ModelConfig
    locations: Sequence[str]
    parts: Parts
    """The staged pages, and any ids and reference."""
    least_batch_characters: int


@dataclass(frozen=True, kw_only=True)
class Plan:
    batches: Sequence[Batch]
    earlier: int
    skipped: dict[str, int]


def silver_parts(storage: Storage) -> dict[str, int]:
    sizes = storage.sizes("")
    return {name: sizes[name] for name in sizes if name.endswith(".parquet") and "/" not in name}


def plan(request: Request) -> Plan:
    with open_workspace(request.storage) as workspace:
        connection = workspace.connection
        workspace.view("pages", request.parts["staged"], STAGED)
        workspace.view("mentions_layer", [], MENTIONS)
        workspace.view("silver", list(silver_parts(request.storage)), SILVER)
        connection.execute(
            """
            create view text_layer as select * exclude (input_key) from pages;
            create table wanted as select input_key, min(text_key) as text_key from pages
                where input_key is not null group by input_key;
            create table unseen as from wanted anti join silver using (input_key);
            """
        )
        wanted, unseen = (
            workspace.value(f"select count(*) from {t}") for t in ("wanted", "unseen")
        )
        if not wanted:
            raise FactmillError("the input holds no articles or documents")
        batches = []
        if unseen:
            _write_texts(workspace, request.locations)
            if "reference" in request.parts:
                _write_reference(workspace, request)
            batches = list(write_batches(workspace, request.least_batch_characters))
        skipped = "select skip_reason, count(*) from pages where skip_reason != '' group by 1"
        return Plan(
            batches=batches,
            earlier=wanted - unseen,
            skipped=dict(connection.sql(skipped).fetchall()),
        )


def _write_texts(workspace: Workspace, locations: Sequence[str]) -> None:
    """Each text's title and links, and the labels that came with it, which pages do not carry."""
    is_annotated = workspace.value("select count(annotation) from pages")
    given = _given_labels(locations if is_annotated else ())
    workspace.connection.register("given_rows", pa.RecordBatchReader.from_batches(_GIVEN, given))
    workspace.connection.execute(
        """
        create table given as select md5(text) as digest, mentions, labels from given_rows;
        create table texts as
        select distinct on (input_key) input_key, title, links, labels,
            annotation is not null and digest is null as is_lost
        from pages semi join unseen using (text_key)
        left join given on md5(text) = digest and annotation.mentions = mentions
        order by input_key, title
        """
    )
    if workspace.value("select bool_or(is_lost) from texts"):
        raise FactmillError(
            "DocRED documents would lose their labels: name each of their files, "
            "and check its labels"
        )
    _write(workspace, TEXTS, "from texts order by input_key")


def _given_labels(locations: Sequence[str]) -> Iterator[pa.RecordBatch]:
    rows = []
    for location in (each for each in locations if Path(each).is_file()):
        # The readers report what is broken. Here it is only passed over.
        with suppress(FactmillError), json_items(location) as items:
            for fields in items:
                with suppress(FactmillError):
                    document = docred.parse_document(fields)
                    content = annotated_content(document)
                    mentions = content.annotation and content.annotation.mentions
                    rows.append(
                        {"text": content.text, "mentions": mentions, "labels": document.labels}
                    )
                if len(rows) == 1024:
                    yield pa.RecordBatch.from_pylist(rows, _GIVEN)
                    rows.clear()
    yield pa.RecordBatch.from_pylist(rows, _GIVEN)


def _write_reference(workspace: Workspace, request: Request) -> None:
    workspace.view("reference", request.parts["reference"], formats.REFERENCE)
    workspace.view("ids", request.parts.get("ids", []), formats.IDS)
    workspace.connection.execute(
        """
        create table titled as
        select title, qid from ids where title is not null
        union select pages.title, qid from ids join pages using (page_id)
        union select object, subject from reference where relation_id = ?
        """,
        [f"{request.config.language}wiki"],
    )
    if not workspace.value("select count(*) from titled"):
        raise FactmillError("the reference does not tie its items to titles: give --ids too")
    redirects = "select page.title, qid from pages page join titled on redirect = titled.title"
    _write(workspace, TITLES, f"from titled union {redirects}")
    relations = ", ".join(map(literal, request.config.architecture.relations))
    _write(
        workspace,
        STATEMENTS,
        f"""select subject, relation_id, object, earliest, latest from reference
        where relation_id in ({relations}) and subject in (select qid from titled)""",
    )


def _write(workspace: Workspace, name: str, query: str) -> None:
    with workspace.storage.create(name) as path:
        workspace.connection.execute(f"copy ({query}) to {literal(path)} (format parquet)")
