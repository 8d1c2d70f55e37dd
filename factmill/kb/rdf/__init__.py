"""The KB as RDF 1.1, in Wikidata's shape."""
