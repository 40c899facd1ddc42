"""The public pages of competitions."""
