"""The second phase: merge the staged pages into the catalog, and find what the models must see."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from factmill.kb.engine import literal
from factmill.kb.layers import Parts, Workspace, layer_folder, open_workspace
from factmill.kb.settings import Settings
from factmill.kb.storage import Storage
from factmill.pipeline.batches import Batch, write_batches
from factmill.pipeline.reading import STAGED
from factmill.pipeline.sources.rows import CONTENT_ID_PREFIX
from factmill.schemas.errors import FactmillError
from factmill.schemas.languages import UNSPACED_CHARACTERS, UNSPACED_LANGUAGES
from factmill.schemas.layers import CATALOG, TEXT
from factmill.schemas.model import MODELS_BY_LANGUAGE

_DUPLICATES_NAMED = 5
_TEXTS_SAMPLED = 1_000


@dataclass(frozen=True, kw_only=True)
class Request:
    storage: Storage
    settings: Settings
    parts: Parts
    staged: Sequence[str]
    absent: Literal["keep", "remove", "refuse"]
    """What becomes of documents that the input lacks."""
    least_batch_characters: int
    dry_run: bool


@dataclass(frozen=True, kw_only=True)
class DocumentCounts:
    added: int
    changed: int
    removed: int
    unchanged: int
    for_models: int
    """Texts that the models had not seen."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    parts: Parts
    documents: DocumentCounts
    batches: Sequence[Batch]


def plan(request: Request) -> Plan:
    with open_workspace(request.storage) as workspace:
        workspace.open_layers(request.parts)
        workspace.view("staged", request.staged, STAGED)
        _refuse_duplicates(workspace)
        _refuse_other_script(workspace, request.settings)
        _merge_catalog(workspace, keep_absent=request.absent == "keep")
        documents = _count_documents(workspace)
        if documents.removed and request.absent == "refuse":
            raise FactmillError(
                f"the input lacks {documents.removed:,} of the documents in "
                f"{request.storage.location}: use `update`, with --prune if they are to go"
            )
        if request.dry_run:
            return Plan(parts=request.parts, documents=documents, batches=[])
        parts = _store_pages(workspace, request)
        batches = (
            list(write_batches(workspace, request.least_batch_characters))
            if documents.for_models
            else []
        )
    return Plan(parts=parts, documents=documents, batches=batches)


def _refuse_duplicates(workspace: Workspace) -> None:
    """A dump may hold several revisions of a page, and rows without ids may be copies."""
    duplicates = workspace.connection.execute(
        f"""
        select doc_id, min(location, 2), count(*) over () from staged
        where wiki is null and not starts_with(doc_id, {literal(CONTENT_ID_PREFIX)})
            and doc_id != location
        group by doc_id having count(*) > 1 order by doc_id limit {_DUPLICATES_NAMED}
        """
    ).fetchall()
    if duplicates:
        named = "; ".join(
            f"{doc_id!r} at {' and '.join(places)}" for doc_id, places, _ in duplicates
        )
        others = duplicates[0][2] - len(duplicates)
        raise FactmillError(
            f"duplicate ids: {named}" + (f"; and {others:,} more" if others else "")
        )


def _refuse_other_script(workspace: Workspace, settings: Settings) -> None:
    """A model that expects spaces takes a Japanese sentence for one word, and finds nothing."""
    language = settings.model_config.language
    if language not in UNSPACED_LANGUAGES and workspace.value(
        f"""
        select median(len(regexp_extract_all(head, '[{UNSPACED_CHARACTERS}]')) / len(head)) > 0.5
        from (select left(text, 200) as head from staged where text != '' limit {_TEXTS_SAMPLED})
        """
    ):
        raise FactmillError(
            f"the input is in Japanese or Chinese, but the model {settings.model} reads "
            f"'{language}': for Japanese, build with --model {MODELS_BY_LANGUAGE['ja']}"
        )


def _merge_catalog(workspace: Workspace, *, keep_absent: bool) -> None:
    """The highest revision wins, and the input's among equals."""
    columns = ", ".join(CATALOG.names)
    present = "" if keep_absent else "semi join staged using (doc_id)"
    workspace.connection.execute(
        f"""
        create table old_catalog as select {columns} from catalog_layer;
        create table new_catalog as
        select * exclude (is_new)
            -- A document's line moves whenever a row is added above it, and nobody needs it.
            replace (case when skip_reason is not null then location end as location)
        from (
            select {columns}, true as is_new from staged
            union all select {columns}, false from old_catalog {present}
        )
        qualify row_number() over (
            partition by doc_id
            order by case when wiki is not null then revision end desc nulls last,
                is_new desc, text_key, title, redirect, location
        ) = 1;

        create table unseen as
        select input_key, min(text_key) as text_key from new_catalog
        anti join (from mentions_layer semi join scores_layer using (mentions_key))
            using (input_key)
        where input_key is not null group by input_key;
        """
    )


def _count_documents(workspace: Workspace) -> DocumentCounts:
    [(added, changed, removed, unchanged)] = workspace.connection.execute(
        """
        select count(*) filter (old.doc_id is null),
            count(*) filter (old.text_key != new.text_key or old.title != new.title),
            count(*) filter (new.doc_id is null),
            count(*) filter (old.text_key = new.text_key and old.title = new.title)
        from (from old_catalog where text_key is not null) as old
        full join (from new_catalog where text_key is not null) as new on old.doc_id = new.doc_id
        """
    ).fetchall()
    for_models = workspace.value("select count(*) from unseen")
    return DocumentCounts(
        added=added, changed=changed, removed=removed, unchanged=unchanged, for_models=for_models
    )


def _store_pages(workspace: Workspace, request: Request) -> Parts:
    parts = dict(request.parts)
    if workspace.value(
        """select exists (from new_catalog except from old_catalog)
            or (select count(*) from new_catalog) != (select count(*) from old_catalog)"""
    ):
        folder = layer_folder("catalog", request.settings)
        parts["catalog"] = workspace.write_parts(folder, "from new_catalog")
    new_texts = workspace.write_parts(
        layer_folder("text", request.settings),
        f"""select {", ".join(TEXT.names)} from staged semi join (
            select unnest(min({{'part': part, 'part_row': part_row}}))
            from staged semi join new_catalog using (text_key) anti join text_layer using (text_key)
            group by text_key
        ) using (part, part_row)""",
    )
    parts["text"] = sorted([*parts["text"], *new_texts])
    workspace.view("text_layer", parts["text"], TEXT)
    return parts
