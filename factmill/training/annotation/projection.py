"""Projection: carrying a data set's labels to another language through a machine translator."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from factmill.schemas.docred_files import write_documents
from factmill.schemas.documents import Content, Mention, Span
from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath, check_output, written_whole
from factmill.training.annotation.cutting import within_limit
from factmill.training.annotation.scheme import read_text
from factmill.training.annotation.spans import rejoined, trimmed, without_particles
from factmill.training.annotation.tagging import fingerprint, tag_numbers, tagged_lines
from factmill.training.annotation.text import Text, Word, assemble
from factmill.training.annotation.translation import Translation, read_translation, untag
from factmill.training.files import load_documents
from factmill.workers.segmenter import Segmenter


class LostTag(NamedTuple):
    title: str
    sentence: str
    tag: str
    name: str


@dataclass
class Projected:
    documents: int = 0
    relations: int = 0
    untranslated_sentences: int = 0
    particles_detached: int = 0
    lost_documents: int = 0
    lost_sentences: int = 0
    lost_entities: int = 0
    lost_relations: int = 0
    lost_tags: list[LostTag] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def project_export(data: FilePath, out: FilePath) -> int:
    """Write the data set as tagged text, and return how many sentences there are to translate."""
    check_output(out, [data])
    texts = [*map(Text.of, load_documents(data))]
    with written_whole(Path(out)) as partial:
        partial.write_bytes("".join(f"{line}\n" for line in tagged_lines(texts)).encode())
    return sum(len(text.lines) for text in texts)


def project_import(
    data: FilePath, translation: FilePath, out: FilePath, *, language: str
) -> Projected:
    """Write the translation of `data`'s tagged text as a data set, with `data`'s labels."""
    check_output(out, [data, translation])
    texts = [*map(Text.of, load_documents(data))]
    translated = _read(Path(translation), texts, data)
    projector, parts, first = _Projector(language, translated.sentences), [], 1
    report = projector.report
    if strays := translated.stray_lines:
        report.warnings.append(f"left out {len(strays):,} lines of no sentence: {strays[0]!r:.60}")
    for text in texts:
        if (result := projector.project(text, first)) is not None:
            parts += within_limit(result, report.warnings)
        first += len(text.lines)
    if report.lost_tags and not any(part.document.names for part in parts):
        raise FactmillError(f"{translation} has lost every tag: set the translator to keep XML")
    report.documents, report.relations = len(parts), sum(len(part.labels) for part in parts)
    write_documents(out, (part.document for part in parts))
    return report


def _read(path: Path, texts: Sequence[Text], data: FilePath) -> Translation:
    content = read_text(path)
    try:
        translation = read_translation(content, sum(len(text.lines) for text in texts))
    except FactmillError as error:
        raise FactmillError(f"{path}: {error}") from error
    if translation.fingerprint not in (None, fingerprint(texts)):
        raise FactmillError(f"{path} was made from other data than {data}")
    return translation


class _Projector:
    def __init__(self, language: str, sentences: Mapping[int, str]) -> None:
        self._language, self._sentences, self._segment = language, sentences, _segmenter(language)
        self.report = Projected()

    def project(self, source: Text, first: int) -> Text | None:
        """`first` is the number of the document's first sentence in the translation."""
        tags = tag_numbers(source)
        names = {tag: source.string[slice(*span)] for span, tag in tags.items()}
        string, words, starts = "", list[Word](), dict[int, int]()
        places: dict[int, list[Span]] = defaultdict(list)
        for number in range(len(source.lines)):
            if not (sentence := self._sentence(source, number, first + number)):
                self.report.lost_sentences += 1
                continue
            line, own_words, enclosed = sentence
            at = starts[number] = len(string)
            string += line + "\n"
            words += [Word(at + start, at + end, word) for start, end, word in own_words]
            for tag in enclosed.keys() & names.keys():
                found = self._mentions(enclosed[tag], line, own_words, names[tag])
                places[tag] += [Span(at + start, at + end) for start, end in found]

        for span, tag in tags.items():
            if not places[tag]:
                home = f"s{first + source.line_of(span.start)}"
                lost = LostTag(source.document.title, home, f"e{tag}", names[tag])
                self.report.lost_tags.append(lost)
        mentions = [
            moved
            for mention in source.mentions
            for moved in _moved(mention, source, places[tags[Span(*mention[:2])]], string)
        ]
        result = assemble(source.document.title, words, starts, mentions, source.document.labels)
        self.report.lost_entities += len(source.document.names) - len(result.document.names)
        self.report.lost_relations += len(source.labels) - len(result.labels)
        if source.lines and not starts:
            self.report.lost_documents += 1
            return None
        return result

    def _sentence(
        self, source: Text, own_number: int, number: int
    ) -> tuple[str, list[Word], dict[int, list[Span]]] | None:
        if (tagged := self._sentences.get(number)) is None:
            return None
        line, enclosed = untag(tagged)
        if line == source.lines[own_number]:  # It keeps the words that its labellers saw.
            self.report.untranslated_sentences += 1
            at = source.line_starts[own_number]
            words = [Word(a - at, b - at, word) for a, b, word in source.sentences[own_number]]
            return line, words, enclosed
        line, enclosed = untag(unicodedata.normalize("NFC", tagged))
        spans = self._segment(Content(text=line)).words.tolist()
        words = [Word(start, end, line[start:end]) for start, end in spans]
        return (line, words, enclosed) if words else None

    def _mentions(
        self, enclosed: Sequence[Span], line: str, words: Sequence[Word], name: str
    ) -> Iterator[Span]:
        for span in rejoined(enclosed, line):
            span = trimmed(span, line, name)
            if line[slice(*span)] != name:
                bare = without_particles(span, line, words, self._language)
                self.report.particles_detached += bare != span
                span = bare
            if span.start < span.end:
                yield span


def _moved(mention: Mention, source: Text, places: Sequence[Span], string: str) -> list[Mention]:
    """Of a repeated tag's texts, the longest is taken for the name."""
    name = max((string[start:end] for start, end in places), key=len, default="")
    is_same = name == source.string[mention.start : mention.end]
    spelling = mention.text if is_same else " ".join(name.split())
    return [
        mention._replace(start=start, end=end, text=spelling)
        for start, end in places
        if string[start:end] == name
    ]


def _segmenter(language: str) -> Segmenter:
    try:
        return Segmenter(language)
    except ImportError as error:
        raise FactmillError(f"no words for the language {language!r}: {error!s:.200}") from error
