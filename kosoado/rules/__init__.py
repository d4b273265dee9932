"""The rule language and the gazetteers."""
