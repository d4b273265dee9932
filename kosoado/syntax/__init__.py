"""The parser that all languages share."""
