"""The prefixes that exports declare and SPARQL queries may use without declaring."""

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "prov": "http://www.w3.org/ns/prov#",
    "schema": "http://schema.org/",
    "wikibase": "http://wikiba.se/ontology#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "p": "http://www.wikidata.org/prop/",
    "ps": "http://www.wikidata.org/prop/statement/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
    "pr": "http://www.wikidata.org/prop/reference/",
    "fm": "urn:factmill:term:",
    "entity": "urn:factmill:entity:",
    "fact": "urn:factmill:fact:",
    "quote": "urn:factmill:quote:",
    "doc": "urn:factmill:document:",
    # Relations that are not Wikidata's: the counterparts of wd, wdt, p and ps.
    "fmr": "urn:factmill:relation:",
    "fmt": "urn:factmill:direct:",
    "fmp": "urn:factmill:claim:",
    "fmps": "urn:factmill:statement:",
}
