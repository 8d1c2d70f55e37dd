"""Inputs of every form, cut into shards of records. docs/inputs.md lists the forms."""

from factmill.pipeline.sources.opening import open_sources
from factmill.pipeline.sources.options import ReadOptions, read_template_rules

__all__ = ["ReadOptions", "open_sources", "read_template_rules"]
