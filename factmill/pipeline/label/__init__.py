"""The `label` job: a teacher's silver labels for a corpus, with `build`'s reading and actors."""
