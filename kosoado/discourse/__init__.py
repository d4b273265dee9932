"""Every decision, made once: entities first, and then arguments."""
