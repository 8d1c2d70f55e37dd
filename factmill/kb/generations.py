"""Writing a generation's files. Nobody sees them before the manifest names them."""

from collections.abc import Sequence
from datetime import UTC, datetime

from factmill.kb.compaction import compact
from factmill.kb.derive import DeriveSettings, derive_tables
from factmill.kb.layers import Parts, Workspace, new_part_name, open_workspace
from factmill.kb.manifest import GENERATIONS, SIDE_LAYERS, Generation
from factmill.kb.review.decisions import Decisions, decisions_key
from factmill.kb.settings import Settings
from factmill.kb.storage import Storage, move_into
from factmill.schemas.reviews import Decision

_UNKNOWN_TEMPLATES_KEPT = 20


def write_generation(
    storage: Storage,
    settings: Settings,
    parts: Parts,
    previous: Generation | None,
    input_faults: Sequence[tuple[str, str]] = (),
) -> Generation:
    """Run the corpus-wide pass. `input_faults` are (location, reason) rows for `skipped`."""
    number = previous.number + 1 if previous else 1
    decisions = Decisions(storage).read()
    with open_workspace(storage) as workspace:
        layers = compact(workspace, parts, settings)
        workspace.open_documents(layers)
        for fault in input_faults:
            workspace.connection.execute(
                "insert into input_faults values (null, null, ?, ?)", fault
            )
        unknown_templates = _unknown_templates(workspace)

        out = workspace.scratch / "tables"
        previous_facts = storage.fetch(
            previous.tables["facts"] if previous else [], workspace.scratch
        )
        derive_settings = _derive_settings(workspace, settings, layers, decisions)
        counts = derive_tables(workspace.connection, derive_settings, out, previous_facts)
        tables = {
            table.name: [
                move_into(storage, path, new_part_name(f"{GENERATIONS}/{number}/{table.name}"))
                for path in sorted(table.iterdir())
            ]
            for table in sorted(out.iterdir())
        }
    return Generation(
        number=number,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        settings=settings.to_dict(),
        tables=tables,
        layers=layers,
        counts=counts,
        unknown_templates=unknown_templates,
        reviews=decisions_key(decisions),
    )


def _derive_settings(
    workspace: Workspace, settings: Settings, parts: Parts, decisions: Sequence[Decision]
) -> DeriveSettings:
    side_files = {
        layer: workspace.storage.fetch(parts[layer], workspace.scratch)[0]
        for layer in SIDE_LAYERS
        if layer in parts
    }
    return DeriveSettings(
        relation_set=settings.relation_set,
        language=settings.model_config.language,
        given_entities=settings.model_config.given_entities,
        predicted_entities=settings.model_config.predicted_entities,
        min_confidence=settings.min_confidence,
        decisions=decisions,
        **side_files,
    )


def _unknown_templates(workspace: Workspace) -> dict[str, int]:
    query = """
        select name, count(*) from (select unnest(unknown_templates) as name from stored_texts)
        group by name order by 2 desc, name limit ?
    """
    return dict(workspace.connection.execute(query, [_UNKNOWN_TEMPLATES_KEPT]).fetchall())
