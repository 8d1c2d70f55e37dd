"""Records, Arrow schemas and relation sets: the vocabulary that all other packages share."""
