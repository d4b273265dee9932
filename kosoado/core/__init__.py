"""Plain data and small steps that every stage shares."""
