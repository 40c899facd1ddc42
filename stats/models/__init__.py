"""Runs, imported totals and strikes are the truth. Standings, places and buckets are derived.

The projector writes most of these tables many times a second, so they have few indexes and their
references are not checked by the database: only ``ingest`` and ``actions`` write them.
"""

from stats.models.audit import AuditRecord
from stats.models.leaderboards import Leaderboard, PendingRename, Source, Strike, struck_since
from stats.models.players import Erasure, Player
from stats.models.rankings import Bucket, RankedPeriod, RankKey, Recount, Solve, Standing
from stats.models.runs import UNTRIED, Outcome, Run, UntriedCount, contains_struck_solve
from stats.models.site import SiteSettings
from stats.models.totals import SUSPECT_MS, Growth, ImportedTotal, Overlap, Totals, TotalsSource

__all__ = [
    "SUSPECT_MS",
    "UNTRIED",
    "AuditRecord",
    "Bucket",
    "Erasure",
    "Growth",
    "ImportedTotal",
    "Leaderboard",
    "Outcome",
    "Overlap",
    "PendingRename",
    "Player",
    "RankKey",
    "RankedPeriod",
    "Recount",
    "Run",
    "SiteSettings",
    "Solve",
    "Source",
    "Standing",
    "Strike",
    "Totals",
    "TotalsSource",
    "UntriedCount",
    "contains_struck_solve",
    "struck_since",
]
