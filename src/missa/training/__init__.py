"""Batches, losses, the loop and the export. Needs the `train` extra."""
