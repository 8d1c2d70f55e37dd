"""`review import`: revised BRAT files to training data."""

import functools
from pathlib import Path

from factmill.schemas.docred import LabelledDocument
from factmill.schemas.docred_files import write_documents
from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath, check_output
from factmill.training.annotation.annotations import Annotations
from factmill.training.annotation.cutting import within_limit
from factmill.training.annotation.inverses import distinct
from factmill.training.annotation.revision import Revisions, revise
from factmill.training.annotation.scheme import RELATIONS_FILE, Scheme
from factmill.training.annotation.standoff import read_original

_ONE_IN = 5


def review_import(folder: FilePath, out: FilePath, *, dev: FilePath | None = None) -> Revisions:
    """Write a folder's revised documents in DocRED's layout: every fifth to `dev`, if given."""
    paths = _annotation_files(Path(folder))
    own = [Path(folder, RELATIONS_FILE), *(path.with_suffix(".json") for path in paths)]
    check_output(out, own)
    if dev:
        check_output(dev, [*own, out])
        if len(paths) < _ONE_IN:
            raise FactmillError(f"{folder} has under {_ONE_IN} documents: too few for a dev set")
    report, scheme_of = Revisions(), functools.cache(Scheme.read)
    sets: dict[FilePath, list[LabelledDocument]] = {}
    first_paths: dict[str, Path] = {}
    for number, path in enumerate(paths, start=1):
        scheme, original = scheme_of(path.parent), read_original(path)
        if (first := first_paths.setdefault(original.string, path)) != path:
            report.warnings.append(f"{path} has the same text as {first}, which `train` takes")
        annotations = Annotations(path, original, scheme, report.warnings)
        revised = revise(original, annotations, scheme.inverses, report)
        report.unedited_documents += revised.document.passage == original.document.passage and list(
            revised.labels
        ) == distinct(original.labels)
        for part in within_limit(revised, report.warnings):
            sets.setdefault(dev if dev and number % _ONE_IN == 0 else out, []).append(part.document)
            report.documents += 1
            report.relations += len(part.labels)
    for target, documents in sets.items():
        write_documents(target, documents)
    return report


def _annotation_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise FactmillError(f"{folder}: no such folder")
    # Hidden files are an editor's backups, or what macOS leaves in archives.
    paths = [
        path
        for path in sorted(folder.rglob("*.ann"))
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if not paths:
        raise FactmillError(f"{folder} has no .ann files")
    return paths
