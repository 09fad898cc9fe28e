"""The torch network with its heads, and its backend. Imported only when needed."""
