"""Files to dialogs."""

from missa.corpora.sources import SPLITS, digest, is_published, load, read_transcripts, split_files

__all__ = ["SPLITS", "digest", "is_published", "load", "read_transcripts", "split_files"]
