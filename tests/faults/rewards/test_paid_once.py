"""Whatever happens, and in whatever order, each player is paid what they earned and no more."""

import os

import pytest

from puzzles.play.runtime import clock, runner, writer
from tests.faults.rewards.network import Network

SEEDS = int(os.environ.get("REWARD_SEEDS", "6"))
STEPS = 300


@pytest.mark.once
@pytest.mark.parametrize("seed", range(SEEDS))
def test_each_reward_is_paid_once(db, monkeypatch, seed):
    network = Network(seed)
    for module in (clock, writer):
        monkeypatch.setattr(module, "hub_date", lambda: network.date)
    if seed % 2:
        # So that turns end in the middle of batches.
        monkeypatch.setattr(runner, "MOST_WORK", 20)
    try:
        network.set_up()
        for _ in range(STEPS):
            network.step()
            assert network.unearned == {}
        network.finish()
        assert (network.unearned, network.unpaid) == ({}, {})
    finally:
        print(*network.log, network.paid, sep="\n")  # noqa: T201 - shown if it fails
