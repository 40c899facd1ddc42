"""The sync path under load: ``python -m benchmarks.sync --help``."""
