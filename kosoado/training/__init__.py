"""Corpus readers and trainers: the only place that imports torch."""
