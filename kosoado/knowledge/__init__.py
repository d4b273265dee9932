"""Case frames, the thesaurus and noun associations: building and look-up."""
