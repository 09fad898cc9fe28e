"""Files to dialogs."""

from missa.corpora.sources import SPLITS, is_published, load, read_transcripts, split_files

__all__ = ["SPLITS", "is_published", "load", "read_transcripts", "split_files"]
