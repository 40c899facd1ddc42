"""How runs and imported totals come in."""
