"""Reading an .ann file, as BRAT rewrites it or as a person edits it."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path

from factmill.schemas.docred import Label
from factmill.schemas.documents import Mention
from factmill.schemas.errors import FactmillError
from factmill.training.annotation.scheme import SAME_ENTITY, Scheme, read_text
from factmill.training.annotation.standoff import shown_text
from factmill.training.annotation.text import Text

_SPAN = re.compile(r"(T\S+)\s+(\S+)\s+(\d{1,9}\s+\d{1,9}(?:\s*;\s*\d{1,9}\s+\d{1,9})*)(?:\s(.*))?")
_EQUIVALENCE = re.compile(rf"\*\s+{SAME_ENTITY}\s+(.*)", re.I)
_RELATION = re.compile(r"(R\S+)\s+(\S+)\s+(Arg[12]):\s*(\S+)\s+(?!\3)Arg[12]:\s*(\S+)", re.I)
_NOTE = re.compile(r"#\S*\s+AnnotatorNotes\s+(R\S+)\s*(.*)")
# Other notes, attributes and normalisations have no place in training data.
_IGNORED = re.compile(r"#.*|[AMN]\d+\s.*|")
_RANGE = r"(\d{1,9})(?:\s*[-–~〜]\s*(\d{1,9}))?"
_LIST = rf"{_RANGE}(?:(?:[\s,;、&+/]|and)+{_RANGE})*"
_EVIDENCE = re.compile(
    rf"^\W*{_LIST}\W*$|\b(?:evidence|sentences?|lines?)[\s:=(\[]*(?P<list>{_LIST})(?!\w)", re.I
)


class Annotations:
    """`mentions` by id, and `labels` between their entities, which are numbered anyhow."""

    def __init__(self, path: Path, text: Text, scheme: Scheme, warnings: list[str]) -> None:
        self._text, self._shown, self._scheme = text, shown_text(text), scheme
        self._warnings, self._place = warnings, ""
        self.mentions: dict[str, Mention] = {}
        self._labels: dict[str, Label] = {}
        self._check_text(path.with_suffix(".txt"))
        self._read(path)
        self.labels = list(self._labels.values())

    def _read(self, path: Path) -> None:
        """Kind by kind, since a line may refer to a later one."""
        readers: Mapping[re.Pattern[str], Callable[..., None]] = {
            _SPAN: self._add_mention,
            _EQUIVALENCE: self._join,
            _RELATION: self._add_label,
            _NOTE: self._add_evidence,
            _IGNORED: lambda: None,
        }
        unread = dict(enumerate(map(str.strip, read_text(path).split("\n")), start=1))
        for pattern, read in readers.items():
            for number, line in list(unread.items()):
                if match := pattern.fullmatch(line):
                    self._place = f"{path}, line {number}"
                    try:
                        read(*match.groups(""))
                    except FactmillError as error:
                        raise FactmillError(f"{self._place}: {error}") from error
                    del unread[number]
        for number, line in unread.items():
            raise FactmillError(
                f"{path}, line {number}: {line[:60]!r} is no mention, relation, Equiv or note"
            )

    def _check_text(self, path: Path) -> None:
        if path.exists() and _squeezed(read_text(path)) != _squeezed(self._shown):
            raise FactmillError(f"{path} has been edited: only the .ann files can be revised")

    def _add_mention(self, id: str, type_name: str, offsets: str, quoted: str) -> None:
        _check_new(id, self.mentions)
        spans = sorted([*map(int, fragment.split())] for fragment in offsets.split(";"))
        start, end = spans[0][0], max(end for _, end in spans)
        found = "".join(self._shown[first:last] for first, last in spans)
        if end > len(self._shown) or not found.strip():
            raise FactmillError(f"{id} marks no text, at {offsets}")
        if quoted and sorted(_squeezed(quoted)) != sorted(_squeezed(found)):
            raise FactmillError(f"{id} quotes {quoted!r}, but the text at {offsets} is {found!r}")
        whole = self._shown[start:end]
        if "\n" in whole and _squeezed(whole) != _squeezed(found):
            raise FactmillError(f"{id} has fragments in several sentences: make it two mentions")
        start, end = end - len(whole.lstrip()), start + len(whole.rstrip())
        name = self._text.string[start:end].replace("\n", " ")
        entity_type = self._scheme.entity_type(type_name)
        self.mentions[id] = Mention(start, end, name, entity_type, len(self.mentions))

    def _join(self, ids: str) -> None:
        entities = {self._entity(id) for id in ids.split()}
        for id, mention in self.mentions.items():
            if mention.entity in entities:
                self.mentions[id] = mention._replace(entity=min(entities))

    def _add_label(self, id: str, name: str, first_role: str, first: str, second: str) -> None:
        _check_new(id, self._labels)
        subject, target = (first, second) if first_role.endswith("1") else (second, first)
        relation = self._scheme.relation(name)
        self._labels[id] = Label(self._entity(subject), relation, self._entity(target))

    def _add_evidence(self, id: str, note: str) -> None:
        if not (label := self._labels.get(id)):
            return  # The relation's line was deleted, and its note left behind.
        note, evidence = unicodedata.normalize("NFKC", note), set(label.evidence)
        lists = [match["list"] or match[0] for match in _EVIDENCE.finditer(note)]
        if not lists and re.search(r"\d", note):
            self._warnings.append(f"{self._place}: {note!r} is not read as 'evidence: 1, 3'")
        for first, last in re.findall(_RANGE, ",".join(lists)):
            if not 1 <= int(first) <= int(last or first) <= len(self._text.lines):
                raise FactmillError(
                    f"{note!r}: the sentences are numbered from 1 to {len(self._text.lines)}"
                )
            evidence.update(range(int(first) - 1, int(last or first)))
        self._labels[id] = label._replace(evidence=tuple(sorted(evidence)))

    def _entity(self, id: str) -> int:
        if id not in self.mentions:
            raise FactmillError(f"there is no mention {id}")
        return self.mentions[id].entity


def _check_new(id: str, known: Mapping[str, object]) -> None:
    if id in known:
        raise FactmillError(f"the id {id} is used twice")


def _squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())
