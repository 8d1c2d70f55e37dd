"""Training data: labelled documents held in memory, and silver labels read as they are needed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from factmill.schemas.docred import LabelledDocument
from factmill.schemas.errors import FactmillError
from factmill.training.files import check_lengths, load_documents
from factmill.training.mapping import Relabeller
from factmill.training.recipe import Stage
from factmill.workers.silver import Silver
from factmill.workers.silver_files import SilverSet, Summary

Example = TypeVar("Example")


class Sample(NamedTuple):
    document: LabelledDocument
    silver: Silver | None
    incomplete: bool


class LabelledSet:
    """Has the attributes of a `SilverSet`."""

    def __init__(self, path: Path, relabel: Relabeller | None = None) -> None:
        self.documents = load_documents(path)
        if relabel:
            self.documents = list(map(relabel, self.documents))
        check_lengths(self.documents, path)
        self.summaries = [Summary.of(document) for document in self.documents]
        self.relations = {label.relation for each in self.documents for label in each.labels or ()}
        self.entity_types = {
            mention.type
            for document in self.documents
            for entity in document.passage.entities
            for mention in entity
        }

    def read(self, number: int) -> tuple[LabelledDocument, None]:
        return self.documents[number], None


DataSet = LabelledSet | SilverSet


def open_data(path: Path, relabel: Relabeller | None = None) -> DataSet:
    if relabel and path.is_dir():
        raise FactmillError(f"{path} holds silver labels, which cannot be mapped")
    return SilverSet(path) if path.is_dir() else LabelledSet(path, relabel)


def chosen_documents(
    stage: Stage, data: Mapping[str, DataSet], held_out: Iterable[Summary]
) -> dict[str, list[int]]:
    """The documents that a stage uses: no held-out text, and each other text once."""
    least_entities = 2 if stage.task == "relations" else 1
    taken = {summary.text_key for summary in held_out}
    chosen: dict[str, list[int]] = {}
    for name in stage.data:
        chosen[name] = []
        for number, (text_key, entities) in enumerate(data[name].summaries):
            if text_key not in taken and entities >= least_entities:
                chosen[name].append(number)
                taken.add(text_key)
    return chosen


class Examples(Generic[Example]):
    """One epoch of a stage, prepared example by example."""

    def __init__(
        self,
        stage: Stage,
        data: Mapping[str, DataSet],
        chosen: Mapping[str, Sequence[int]],
        prepare: Callable[[Sample], Example],
    ) -> None:
        self._stage, self._data, self._prepare = stage, data, prepare
        self._places = [
            (name, number) for name in chosen for number in [*chosen[name]] * stage.data[name]
        ]

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: int) -> Example:
        name, number = self._places[index]
        document, silver = self._data[name].read(number)
        return self._prepare(Sample(document, silver, name in self._stage.incomplete))
