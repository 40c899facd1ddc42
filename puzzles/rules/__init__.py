"""The rules of every puzzle, in pure Python: no Django, no I/O, no clock of their own."""
