import asyncio

import pytest

from puzzles.client.link.faults import OutageError
from puzzles.client.link.rcon import Rcon, reset_command
from tests.support.hosting import PASSWORD, MockRcon


def test_a_command_needs_the_password():
    with MockRcon() as server:
        assert asyncio.run(Rcon(server.address, PASSWORD).run("list")) == "Ran list"
        with pytest.raises(OutageError, match="refused the password"):
            asyncio.run(Rcon(server.address, "wrong").run("stop"))
    assert server.commands == ["list"]


@pytest.mark.parametrize("word", ["a b", "a\nop a", "a\n", "a;op", "@a", "a\0", "", "é", '"a"'])
def test_a_name_or_an_id_cannot_add_to_the_command(word):
    for player, puzzle in ((word, "door"), ("Steve", word)):
        with pytest.raises(ValueError, match="one word"):
            reset_command(player, puzzle)


def test_a_bedrock_players_name_is_one_word():
    assert reset_command(".Alex_1", "door") == "typewriter puzzle admin reset .Alex_1 door"
