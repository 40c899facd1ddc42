"""Released migrations name the field by this path."""

from stats.core.database import JSONTextField

__all__ = ["JSONTextField"]
