"""Keeping layers tidy: each key once, few dead rows, few small parts."""

from factmill.kb.layers import SCHEMAS, Parts, Workspace, layer_folder
from factmill.kb.settings import Settings

MAX_DEAD_SHARE = 0.25
MAX_SMALL_PARTS = 8
SMALL_PART_BYTES = 32 << 20

# In this order, because the mentions that stay decide which scores are needed.
_KEYS = {"text": "text_key", "mentions": "input_key", "scores": "mentions_key"}
_NEEDED = {
    "text": "select text_key from catalog_layer",
    "mentions": "select input_key from catalog_layer",
    "scores": "select mentions_key from mentions_layer semi join catalog_layer using (input_key)",
}
# A GPU may tag one text in two ways, in two runs. The one that was scored too must stay.
_PREFERRED = {"mentions": "mentions_key in (select mentions_key from scores_layer)"}


def compact(workspace: Workspace, parts: Parts, settings: Settings) -> dict[str, list[str]]:
    """The same live rows, with the parts that were worth it rewritten."""
    tidy = {layer: list(names) for layer, names in parts.items()}
    workspace.open_layers(tidy)
    for layer in _KEYS:
        folder = layer_folder(layer, settings)
        if chosen := _parts_to_rewrite(workspace, layer, tidy[layer], folder):
            merged = workspace.write_parts(
                folder,
                f"""select * exclude (part, part_row) from {layer}_layer semi join (
                    from census where is_needed and is_first and part in ({str([*chosen])[1:-1]})
                ) using (part, part_row)""",
            )
            kept = [name for part, name in enumerate(tidy[layer]) if part not in chosen]
            tidy[layer] = sorted(kept + merged)
            workspace.view(f"{layer}_layer", tidy[layer], SCHEMAS[layer])
    workspace.connection.execute("drop table census")
    return tidy


def _parts_to_rewrite(workspace: Workspace, layer: str, names: list[str], folder: str) -> set[int]:
    key = _KEYS[layer]
    workspace.connection.execute(
        f"""
        create or replace table census as
        select part, part_row, is_needed,
            row_number() over (partition by key order by is_preferred desc, part, part_row) = 1
                as is_first
        from (
            select part, part_row, {key} as key, {key} in ({_NEEDED[layer]}) is true as is_needed,
                {_PREFERRED.get(layer, "true")} as is_preferred
            from {layer}_layer
        )
        """
    )
    untidy = workspace.connection.execute(
        "select part from census group by part "
        "having not bool_and(is_first) or avg((not is_needed)::int) > ?",
        [MAX_DEAD_SHARE],
    ).fetchall()
    sizes = workspace.storage.sizes(folder)
    small = {part for part, name in enumerate(names) if sizes[name] < SMALL_PART_BYTES}
    return {part for (part,) in untidy} | (small if len(small) > MAX_SMALL_PARTS else set())
