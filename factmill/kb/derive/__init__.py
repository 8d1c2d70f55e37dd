"""The corpus-wide pass: from what the models wrote for each document to the published tables."""
