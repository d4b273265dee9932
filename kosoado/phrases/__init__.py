"""A batch of parsed documents as arrays: phrases, pairs of them, and their spans."""
