"""Making labelled data: revising proposals in BRAT, and projecting labels by translation."""
