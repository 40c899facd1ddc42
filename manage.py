#!/usr/bin/env python3
"""The ``puzzlehub`` command, from a checkout."""

from panel.cli import main

if __name__ == "__main__":
    main()
