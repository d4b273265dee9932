"""Metrics, reports, the guard sets and the papers' configurations."""
