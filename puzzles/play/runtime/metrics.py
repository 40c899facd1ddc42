"""What this process's writer has done, for Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

EVENTS = Counter("puzzlehub_events", "Events in committed batches.")
BATCHES = Counter("puzzlehub_batches", "Batches committed.")
FAILED_COMMITS = Counter("puzzlehub_failed_commits", "Commits that failed, and were resent.")
COMMIT_SECONDS = Histogram(
    "puzzlehub_commit_seconds",
    "How long a commit took, its rules included.",
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
SOCKETS = Gauge("puzzlehub_game_sockets", "Hosted game servers connected to this process.")
CLASHES = Counter("puzzlehub_clashes", "Turns that met another hub's change, and were replayed.")
