"""The problems of a draft, and their fixes."""
