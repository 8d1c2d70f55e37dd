import re
from pathlib import Path

from factmill.kb.derive.tables import TABLES


def test_the_docs_list_every_table_with_its_columns():
    page = (Path(__file__).parents[3] / "docs" / "tables.md").read_text(encoding="utf-8")
    listed = {}
    for name, columns in re.findall(r"^\| `(\w+)` \| one [^|]+ \| (.+) \|$", page, re.MULTILINE):
        listed[name] = {
            column
            for word in re.findall(r"`(\w+)`", columns)
            for column in (listed["facts"] if word == "facts" and name == "conflicts" else [word])
        }
    assert listed == {table.name: {column.name for column in table.columns} for table in TABLES}
