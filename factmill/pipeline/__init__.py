"""Sources, sharding, and the jobs that run on Ray."""
