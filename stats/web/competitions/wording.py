"""A competition's rules in words, for players and for the staff who choose them."""

from stats.competitions.models import Competition

RANKINGS: dict[str, str] = {
    Competition.Ranking.MOST_PUZZLES: (
        "Whoever solves the most different puzzles wins. A tie goes to whoever got there first."
    ),
    Competition.Ranking.FASTEST_TOTAL: (
        "Each player's best times are added up, and the lowest total wins. A player with times on "
        "more of the puzzles always comes first."
    ),
    Competition.Ranking.MOST_SOLVES: (
        "Every solve counts, also of the same puzzle again. A tie goes to the most different "
        "puzzles, and then to whoever got there first."
    ),
}
