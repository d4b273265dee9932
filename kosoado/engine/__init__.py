"""Anaphors, candidates, evidence, scores and links."""
