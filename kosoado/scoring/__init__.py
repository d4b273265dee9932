"""How likely each candidate is. Nothing is decided here."""
