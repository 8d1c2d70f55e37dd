import bz2
import gzip
import json

import pyarrow.parquet as pq
import pytest

from factmill import FactmillError
from factmill.kb.derive import import_aliases, import_ids, import_reference
from factmill.kb.derive.tables import TABLES
from factmill.kb.manifest import MANIFEST_FILE, Generation, Manifest
from tests.kb.derive.corpus import derive, page, redirect, text
from tests.kb.derive.test_linking import BREWER, EXPLORER

ENTITY, DIRECT = "http://www.wikidata.org/entity/", "http://www.wikidata.org/prop/direct/"


@pytest.fixture
def imported(tmp_path):
    def run(importer, name, content):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / name).write_bytes(data)
        importer(str(tmp_path / name), tmp_path / f"{name}.parquet")
        return tmp_path / f"{name}.parquet"

    return run


def item(qid, title, **claims):
    statements = {
        relation: [
            {"rank": rank, "mainsnak": {"datavalue": {"value": value}}} for rank, value in values
        ]
        for relation, values in claims.items()
    }
    return {"id": qid, "sitelinks": {"enwiki": {"title": title}}, "claims": statements}


def triples(*statements):
    def term(value):
        is_item = value.startswith("Q")
        date = f'"{value}T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime>'
        return f"<{ENTITY}{value}>" if is_item else date

    parts = (statement.split() for statement in statements)
    return "".join(f"{term(s)} <{DIRECT}{r}> {term(o)} .\n" for s, r, o in parts)


TITLES = [('"Heroes" (album)', "Q1"), ("Paris, Texas", "Q2")]
ITEMS = [item(qid, title) for title, qid in TITLES]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ids.tsv", '"Heroes" (album)\tQ1\nParis, Texas\tQ2\n'),
        ("ids.txt", 'q1\t"""Heroes"" (album)"\r\n\r\n Q2 \tParis,_Texas'),
        ("ids.csv", '\ufeffMy ids\n\ntitle;qid\n"""Heroes"" (album)";Q1\nNone;\nParis, Texas;Q2\n'),
        ("ids.csv", 'title,qid\n"""Heroes"" (album)",Q1\nParis, Texas,Q2\n'),
        ("ids.csv", 'note,qid,Title\na,Q1,"""Heroes"" (album)"\nb, Q2, "Paris, Texas"\n'),
        (
            "ids.csv",
            f"item,article\n{ENTITY}Q1,https://en.wikipedia.org/wiki/%22Heroes%22_(album)\n"
            f'{ENTITY}Q2,"https://en.wikipedia.org/wiki/Paris,_Texas"\n',
        ),
        ("ids.json", "[\n" + ",\n".join(map(json.dumps, ITEMS)) + "\n]\n"),
        ("ids.json", json.dumps(ITEMS, indent=2)),
        ("ids.json", json.dumps({"entities": {each["id"]: each for each in ITEMS}})),
        ("ids.jsonl.bz2", b"".join(bz2.compress(json.dumps(i).encode() + b"\n") for i in ITEMS)),
    ],
)
def test_ids_as_users_save_them(imported, name, content):
    rows = pq.read_table(imported(import_ids, name, content)).to_pylist()
    assert [(row["title"], row["qid"]) for row in rows] == TITLES


@pytest.mark.parametrize(
    ("importer", "name", "content", "message"),
    [
        (import_ids, "ids.tsv", "", "has no Wikidata ids"),
        (import_ids, "ids.tsv", "Zürich\tQ72".encode("utf-16"), "not UTF-8"),
        (import_ids, "ids.csv", "a,b,Q1\n", "which column"),
        (import_ids, "ids.tsv.gz", gzip.compress(b"Paris\tQ90\n" * 99)[:-12], "cannot read"),
        (import_ids, "ids.json", "[\n" + json.dumps(ITEMS[0]) + ",\n", "cut short"),
        (import_ids, "ids.json", '{"Paris": "Q90"}', "not Wikidata's"),
        (import_ids, "ids.json", '{"id": "Q1", "sitelinks": {"enwiki": 3}}', "not Wikidata's"),
        (import_reference, "kb.nt", "<http://a> <http://b> <http://c> .\n", "no statements"),
        (import_reference, "kb.nt", triples("Q1 P19 Q2") + "<http://www.wiki", "line 2"),
        (import_reference, "kb.ttl", "@prefix wd: <http://a> .\n", "line 1 is neither"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(imported, importer, name, content, message):
    with pytest.raises(FactmillError, match=message):
        imported(importer, name, content)


def test_qids_come_by_page_id_title_or_distinctive_name(imported):
    pages = (
        page("Jo Doe", "**{PER:Jo Doe}** left [[Gaul|{LOC:Gaul}]].", page_id=7),
        redirect("Gaul", "France"),
        text("{PER:John Smith} saw {LOC:Graz}."),
    )
    table = imported(import_ids, "ids.tsv", "France\tQ142\nGraz\tQ13298\nJohn Smith\tQ3\n")
    assert derive(*pages, ids=table).rows("entities", "label qid qid_method") == [
        ("France", "Q142", "title"),
        ("Graz", "Q13298", "name"),
        ("Jo Doe", None, None),
        ("John Smith", None, None),
    ]
    for wiki, expected in [("enwiki", ["Jo Doe"]), ("dewiki", [])]:
        dump = f"-- Host: db  Database: {wiki}\nINSERT INTO `page_props` VALUES ".encode()
        dump += b"(7,'image','\xff',NULL),(7,'wikibase_item','Q5',NULL);\n"
        kb = derive(*pages, ids=imported(import_ids, "page_props.sql.gz", gzip.compress(dump)))
        assert kb.rows("entities", "label", qid="Q5", qid_method="page_id") == expected


def test_a_reference_confirms_or_contradicts_facts(imported):
    qids = {"Ann": 1, "Bob": 2, "Cy": 3, "Lyon": 4, "France": 5, "Graz": 6}
    ids = imported(import_ids, "ids.tsv", "".join(f"{t}\tQ{n}\n" for t, n in qids.items()))
    statements = triples(
        *("Q1 P569 1961-01-01", "Q1 P570 2001-02-03", "Q1 P19 Q4", "Q1 P20 Q5", "Q4 P17 Q5"),
        *("Q2 P26 Q1", "Q2 P19 Q4", "Q2 P20 Q4"),
    )
    links = [f"[[{t}|{{{'PER' if n < 4 else 'LOC'}:{t}}}]]" for t, n in qids.items()]
    expected = {
        "Ann | P569 | 4 May 1961": ("confirmed", "1961"),
        "Ann | P570 | 2002": ("contradicted", "2001-02-03"),
        "Ann | P19 | France": ("confirmed", "Q4"),
        "Ann | P20 | Lyon": ("new", None),
        "Ann | P26 | Bob": ("confirmed", "Q2"),
        "Bob | P26 | Cy": ("new", None),
        "Bob | P19 | Graz": ("contradicted", "Q4"),
        "Bob | P20 | Nowhere": ("new", None),
    }
    markup = " ".join(links) + " {TIME:4 May 1961} {TIME:2002} {LOC:Nowhere}"
    reference = imported(import_reference, "kb.nt", statements)
    kb = derive(page("Notes", markup, *expected), ids=ids, reference=reference)
    assert kb.rows(
        "facts", "subject relation_id reference_status reference_value", derived_by=None
    ) == sorted(
        ((*fact.split(" | ")[:2], *verdict) for fact, verdict in expected.items()), key=repr
    )


def test_a_json_reference_brings_its_own_ids_ranks_and_precisions(imported):
    def date(time, precision):
        return {"time": f"{time}T00:00:00Z", "precision": precision}

    ann = item(
        "Q1",
        "Ann",
        P569=[("preferred", date("-0044-03-15", 9)), ("normal", date("+1961-00-00", 9))],
        P19=[("deprecated", {"entity-type": "item", "numeric-id": 4})],
    )
    reference = imported(import_reference, "kb.json", json.dumps([ann, item("Q4", "Lyon")]))
    markup = "**{PER:Ann}** {TIME:May 44 BC} [[Lyon|{LOC:Lyon}]]"
    kb = derive(
        page("Ann", markup, "Ann | P569 | May 44 BC", "Ann | P19 | Lyon"), reference=reference
    )
    assert kb.rows("facts", "object reference_status") == [
        ("-0043-05", "confirmed"),
        ("Lyon", "new"),
    ]


def test_plain_text_links_against_another_kbs_aliases(tmp_path):
    lyon = page("Trip", "[[Lyon|{LOC:Lugdunum}]]")
    counts = derive(EXPLORER, BREWER, lyon, out=tmp_path / "wiki").counts
    tables = {table.name: [f"{table.name}/part-0.parquet"] for table in TABLES}
    empty = {"settings": {}, "layers": {}, "unknown_templates": {}}
    generation = Generation(number=1, created="", tables=tables, counts=counts, **empty)
    manifest = Manifest(inputs=[], generations=[generation])
    (tmp_path / "wiki" / MANIFEST_FILE).write_bytes(manifest.to_json())

    import_aliases(str(tmp_path / "wiki"), tmp_path / "aliases.parquet")
    news = text("The brewer {PER:John Smith} of {LOC:Tadcaster} saw {LOC:Lugdunum}.", doc_id="news")
    kb = derive(news, aliases=tmp_path / "aliases.parquet")
    assert kb.rows("mentions", "entity_id", link_method="alias") == [
        "page:d001",
        "title:enwiki:Lyon",
    ]
    assert kb.rows("entities", "label") == ["John Smith (brewer)", "Lyon", "Tadcaster"]
