"""The arena and its peers."""
