from tests.pipeline.wiki import Article, rows, write_dump

ARTICLES = {
    1: Article(
        "滝廉太郎",
        "'''滝 廉太郎'''（たき れんたろう、{{生年月日|1879|8|24}} - [[1903年]][[6月29日]]）は、"
        "[[日本]]の作曲家。[[東京府|東京]]に生まれ、[[東京音楽学校]]を卒業した。",
    ),
    2: Article("大分県", "'''大分県'''（おおいたけん）は、[[日本]]の県。県庁所在地は[[大分市]]。"),
}


def test_a_japanese_dump_gets_the_japanese_model(inline, tmp_path):
    kb = tmp_path / "kb"
    inline.build(write_dump(tmp_path / "dump.xml", ARTICLES, "ja"), kb, model=None)
    assert {
        ("滝廉太郎", "date of birth", "1879-08-24"),
        ("滝廉太郎", "date of death", "1903-06-29"),
        ("滝廉太郎", "educated at", "東京音楽学校"),
        ("大分県", "capital", "大分市"),
    } <= set(rows(kb, "select subject, relation, object from facts"))
