"""People's decisions on facts. They live in `reviews/`, apart from the generations."""
