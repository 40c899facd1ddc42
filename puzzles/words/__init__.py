"""The word game's rows, dictionary, resource pack and public pages."""
