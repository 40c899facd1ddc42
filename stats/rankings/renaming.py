"""Moving a server's rankings to another name, which is hashed into the prefix of their keys."""

# ruff: noqa: S608 - the SQL is made of constants and column names, never of values
from django.db import connection

from stats.core.sql import run
from stats.models import Bucket, RankKey, Standing
from stats.rankings.definitions import AREA_BOARDS, BOARDS, WORD_BOARDS, Scope
from stats.rankings.rank_keys import PREFIX_LENGTH, end_of, leaders


def rename_rankings(old: str, new: str) -> None:
    """Call it inside a ``writing()``, while the standings still have the old name.

    No place changes its position, so only the prefixes are rewritten.
    """
    scopes = Standing.in_every_scope.filter(server=old).values_list("leaderboard", "period")
    prefixes = {
        board.prefix(Scope(entry, period, old)): board.prefix(Scope(entry, period, new))
        for entry, period in scopes.distinct()
        for board in (*BOARDS, *AREA_BOARDS, *WORD_BOARDS)
    }
    filled = leaders(prefixes)
    binary = RankKey._meta.pk.db_type(connection)
    for model in (RankKey, Bucket):
        key = model._meta.pk.column
        sql = f"""
            UPDATE {model._meta.db_table}
            SET {key} = CAST(%s || substr({key}, {PREFIX_LENGTH + 1}) AS {binary})
            WHERE {key} BETWEEN %s AND %s"""
        for prefix in filled:
            run(sql, [prefixes[prefix], prefix, end_of(prefix)])
