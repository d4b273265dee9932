"""The knowledge-base folder and its SQLite store."""
