"""Text or KNP in, parsed documents out."""
