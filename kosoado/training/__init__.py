"""Corpus readers, trainers and metrics."""
