"""How long each of staff's actions keeps play waiting, on a large database.

    python -m benchmarks.staff_work

It runs on a SQLite file of its own or, with PUZZLEHUB_DATABASE_URL, on a scratch database beside
that one, where only exclusive writes hold play. It exits 1 if any holds it over 250 ms.
"""
