"""Batches: the texts that the models have yet to see, in files of about equal work."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from factmill.kb.layers import Workspace, new_part_name, write_part
from factmill.kb.storage import WORK

# Many batches end a run evenly and lose little to a crash; large ones make few files.
_BATCHES = 256
_MAX_BATCH_CHARACTERS = 2_000_000


@dataclass(frozen=True, kw_only=True)
class Batch:
    name: str
    rows: range
    characters: int

    def halves(self) -> Sequence["Batch"]:
        middle = len(self.rows) // 2
        return [
            dataclasses.replace(self, rows=half, characters=self.characters // 2)
            for half in (self.rows[:middle], self.rows[middle:])
            if middle
        ]


def write_batches(workspace: Workspace, least_characters: int) -> Iterator[Batch]:
    """Cut the table `unseen` into files of texts, with their mentions where those are known."""
    workspace.connection.execute(
        """
        create view batch_rows as
        select input_key, text, bold, headings, annotation, mentions, length(text) as characters
        from (
            from text_layer semi join (
                select unnest(min({'part': part, 'part_row': part_row}))
                from text_layer semi join unseen using (text_key) group by text_key
            ) using (part, part_row)
        ) join unseen using (text_key)
        left join (
            select input_key, arg_min(mentions, mentions_key) as mentions
            from mentions_layer semi join unseen using (input_key) group by input_key
        ) using (input_key)
        """
    )
    total = workspace.value("select sum(characters) from batch_rows")
    size = min(max(total // _BATCHES, least_characters), _MAX_BATCH_CHARACTERS)
    rows = workspace.connection.sql("from batch_rows").to_arrow_reader(1024)
    for table, characters in _regroup(rows, size):
        name = new_part_name(f"{WORK}/batches")
        write_part(workspace.storage, name, table)
        yield Batch(name=name, rows=range(len(table)), characters=characters)


def _regroup(rows: pa.RecordBatchReader, size: int) -> Iterator[tuple[pa.Table, int]]:
    held: list[pa.RecordBatch] = []
    filled = 0
    for chunk in rows:
        first = 0
        for end, characters in enumerate(chunk["characters"].to_pylist(), start=1):
            filled += characters
            if filled >= size:
                yield pa.Table.from_batches([*held, chunk[first:end]]), filled
                held, filled, first = [], 0, end
        held.append(chunk[first:])
    if any(map(len, held)):
        yield pa.Table.from_batches(held), filled
