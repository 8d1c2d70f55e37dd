"""What is done to one document. No Ray, no DuckDB, and no files but the model's."""
