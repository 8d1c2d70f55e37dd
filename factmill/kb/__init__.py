"""What is done across documents: storing, linking, resolving, querying. No torch, no Ray."""
