"""Writing a document in BRAT's standoff format: NAME.txt, NAME.ann, and NAME.json for us."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

import orjson

from factmill.schemas.docred import Label, document_fields, json_field, parse_document
from factmill.schemas.documents import Mention
from factmill.schemas.errors import FactmillError
from factmill.training.annotation.scheme import SAME_ENTITY, Scheme
from factmill.training.annotation.text import Text

# BRAT's server counts such a character once, and its page, in most versions, twice.
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff\ufeff]")


def write_document(text: Text, scheme: Scheme, annotations: Path) -> None:
    shown = shown_text(text)
    spaces = "".join("01"[space] for space in text.spaces)
    original = document_fields(text.document) | {"spaces": spaces}
    annotations.with_suffix(".json").write_bytes(orjson.dumps(original))
    annotations.with_suffix(".txt").write_bytes(shown.encode())
    annotations.write_bytes("".join(f"{line}\n" for line in _lines(text, shown, scheme)).encode())


def read_original(annotations: Path) -> Text:
    """The document as it was exported, with all that BRAT's files cannot hold."""
    path = annotations.with_suffix(".json")
    if not path.is_file():
        raise FactmillError(f"{annotations} needs the {path.name} that was exported beside it")
    try:
        fields = orjson.loads(path.read_bytes())
        document, spaces = parse_document(fields), json_field(fields, "spaces", str)
    except (FactmillError, ValueError) as error:
        raise FactmillError(f"{path} is not as `review export` wrote it: {error}") from error
    return Text(document, [space == "1" for space in spaces.ljust(len(document.passage.words))])


def shown_text(text: Text) -> str:
    """`text.string`, with stand-ins of the same length for what would upset BRAT's counting."""
    characters = list(_BEYOND_16_BITS.sub("\ufffd", text.string))
    for line, words in enumerate(text.sentences):
        for start, end in [word[:2] for word in words] or [(at := text.line_starts[line], at + 1)]:
            for edge in (start, end - 1):
                if characters[edge].isspace():
                    characters[edge] = "␣"
    return "".join(characters)


def shown_mentions(text: Text) -> dict[str, Mention]:
    """By id, in reading order. A mention that its entity lists twice is shown once."""
    unique = sorted({mention._replace(text="") for mention in text.mentions})
    return {f"T{number}": mention for number, mention in enumerate(unique, start=1)}


def _lines(text: Text, shown: str, scheme: Scheme) -> Iterator[str]:
    mentions = shown_mentions(text)
    ids: dict[int, list[str]] = {}
    for id, (start, end, _, entity_type, entity) in mentions.items():
        ids.setdefault(entity, []).append(id)
        yield f"{id}\t{scheme.type_names[entity_type]} {start} {end}\t{shown[start:end]}"
    yield from (f"*\t{SAME_ENTITY} {' '.join(each)}" for each in ids.values() if len(each) > 1)
    for number, label in enumerate(scheme.inverses.folded(text.labels), start=1):
        subject, target = _ends(label, ids, mentions, text)
        yield f"R{number}\t{scheme.relation_names[label.relation]} Arg1:{subject} Arg2:{target}\t"
        if label.evidence:
            lines = ", ".join(str(sentence + 1) for sentence in label.evidence)
            yield f"#{number}\tAnnotatorNotes R{number}\tevidence: {lines}"


def _ends(
    label: Label, ids: Mapping[int, Sequence[str]], mentions: Mapping[str, Mention], text: Text
) -> tuple[str, str]:
    """Where the arc reads best: in the evidence, and short."""

    def awkwardness(pair: tuple[str, str]) -> tuple[int, int, int]:
        first, second = (mentions[id].start for id in pair)
        lines = text.line_of(first), text.line_of(second)
        outside = sum(line not in label.evidence for line in lines)
        return outside, abs(lines[0] - lines[1]), abs(first - second)

    return min(product(ids[label.subject], ids[label.object]), key=awkwardness)
