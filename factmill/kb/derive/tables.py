"""The published tables and their columns. Every generation has them all, in this order."""

from typing import NamedTuple


class Column(NamedTuple):
    name: str
    type: str
    comment: str


class Table(NamedTuple):
    name: str
    comment: str
    columns: tuple[Column, ...]


def _text(name: str, comment: str) -> Column:
    return Column(name, "VARCHAR", comment)


_DOC_ID = _text("doc_id", "The document, in documents")
_ENTITY_ID = _text("entity_id", "The entity, in entities")
_SPAN = (
    Column("start_char", "INTEGER", "Where it starts in documents.text, in code points from 0"),
    Column("end_char", "INTEGER", "Where it ends, exclusive"),
)
_FACT_ID = _text("fact_id", "A hash of subject_id, relation_id and object_id")
_TRIPLE = (
    _text("subject_id", "The subject, in entities"),
    _text("subject", "The subject's label"),
    _text("relation_id", "The relation, in relations: a Wikidata property in the shipped set"),
    _text("relation", "The relation's label"),
    _text("object_id", "The object, in entities"),
    _text("object", "The object's label; an ISO value for a date"),
)
_FACT = (
    _FACT_ID,
    *_TRIPLE,
    Column("confidence", "DOUBLE", "The probability that the texts state it, over all of them"),
    Column("support", "INTEGER", "How many different texts give evidence; copies count once"),
    _text("derived_by", "'inverse' or 'symmetric' if it rests on that rule, else NULL"),
    _text("reference_status", "'confirmed', 'new' or 'contradicted'; NULL without --reference"),
    _text("reference_value", "The reference's QID or date that confirms or contradicts it"),
    _text("review", "'accepted' or 'rejected' if a reviewer has decided on it, else NULL"),
)

TABLES = (
    Table(
        "documents",
        "One page or file",
        (
            _text("doc_id", "The wiki and page id; else the record's id, or the file's path"),
            _text("title", "The page's title, or the file's name"),
            Column("revision", "BIGINT", "The page's revision id"),
            _text("text", "The plain text that the models read"),
            _text("wiki", "The wiki's database name, such as enwiki"),
            _text("url", "The page's address"),
        ),
    ),
    Table(
        "entities",
        "One thing, across documents",
        (
            _text("entity_id", "Starts with page:, title:, name:, date: or number:"),
            _text("label", "Its page's title, else its commonest name, or its value"),
            _text("type", "The entity type that most of its mentions have"),
            _text("qid", "Its Wikidata id, with --ids"),
            _text("qid_method", "What the QID was found by: 'page_id', 'title' or 'name'"),
            _text("doc_id", "Its own page, if the KB has it"),
            _text("url", "Its own page's address"),
            _text("value", "A date in ISO 8601 (1 BC is year 0000), or a decimal number"),
            _text("value_type", "'date', 'number' or NULL"),
            _text("precision", "A date's precision: 'day', 'month', 'year', 'decade', 'century'"),
            _text("unit", "A number's unit as written, such as % or km"),
        ),
    ),
    Table(
        "mentions",
        "One span that names an entity",
        (
            _DOC_ID,
            _ENTITY_ID,
            *_SPAN,
            _text("text", "The span's text"),
            _text(
                "link_method",
                "How it was linked: 'subject', 'link', 'value', 'demonym', 'coreference', "
                "'alias' or 'name'",
            ),
        ),
    ),
    Table("facts", "One accepted fact", _FACT),
    Table(
        "evidence",
        "One sentence for one row of facts or conflicts",
        (
            _text("fact_id", "The fact, in facts or conflicts"),
            _DOC_ID,
            *_SPAN,
            _text("sentence", "The sentence's text"),
            Column("confidence", "DOUBLE", "The fact's probability by this document alone"),
            Column("rank", "INTEGER", "1 for the document's most telling sentence, then 2, ..."),
        ),
    ),
    Table(
        "conflicts",
        "One candidate fact that was confident enough, but lost",
        (
            *_FACT,
            _text(
                "reason",
                "The constraint it broke: 'single_valued', 'exclusive', 'date_order', 'cycle', "
                "'entity_type' or 'self_relation'; or 'rejected', in review",
            ),
            _text("winner_fact_id", "The fact that it lost to, if there is one"),
        ),
    ),
    Table(
        "aliases",
        "One name by which titles, bold text or links call an entity",
        (
            _text("alias", "The name, in lower case and without punctuation"),
            _ENTITY_ID,
            Column("uses", "INTEGER", "How many documents call the entity so"),
            Column("prior", "DOUBLE", "This entity's share of the name's uses"),
        ),
    ),
    Table(
        "relations",
        "One relation of the model's relation set",
        (
            _text("relation_id", "The relation's id"),
            _text("relation", "Its label"),
            Column("single_valued", "BOOLEAN", "Whether a subject has only one value"),
            Column("facts", "BIGINT", "How many accepted facts have it"),
        ),
    ),
    Table(
        "reviews",
        "One decision of a reviewer, with a fact that it bears on",
        (
            _text("review_id", "When it was made, in UTC, and a random ending"),
            _text("verdict", "'accepted' or 'rejected'"),
            _text("fact_id", "The fact, in facts or conflicts; NULL if no text says it any more"),
            _text("subject", "The subject's label when the decision was made"),
            _text("relation", "The relation's label then"),
            _text("object", "The object's label then"),
        ),
    ),
    Table(
        "skipped",
        "One input that was not processed",
        (
            _text("doc_id", "The id that its document would have"),
            _text("title", "Its title"),
            _text("location", "Where it is: a file, with a line or title"),
            _text("reason", "Why it was skipped"),
        ),
    ),
    Table(
        "changes",
        "One fact that differs from the generation before",
        (
            _FACT_ID,
            _text("change", "'added', 'removed' or 'changed'"),
            *_TRIPLE,
            Column("confidence", "DOUBLE", "Its confidence now; NULL if removed"),
            Column("support", "INTEGER", "Its support now"),
            Column("previous_confidence", "DOUBLE", "Its confidence before; NULL if added"),
            Column("previous_support", "INTEGER", "Its support before"),
        ),
    ),
)
