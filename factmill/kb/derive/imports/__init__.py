"""Users' id tables, references and other KBs, each streamed into one Parquet file."""
