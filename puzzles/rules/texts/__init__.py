"""In-game texts: snippets, placeholders and MiniMessage."""
