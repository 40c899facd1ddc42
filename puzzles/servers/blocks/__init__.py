"""The one store of what is known of worlds: surveys, saved files, schematics and paint."""
