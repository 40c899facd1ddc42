import pytest

from puzzles.client.link.console import fact_command, reset_command


@pytest.mark.parametrize("word", ["a b", "a\nop a", "a\n", "a;op", "@a", "a\0", "", "é", '"a"'])
def test_a_name_or_an_id_cannot_add_to_the_command(word):
    for player, entry in ((word, "door"), ("Steve", word)):
        with pytest.raises(ValueError, match="one word"):
            reset_command(player, entry)
        with pytest.raises(ValueError, match="one word"):
            fact_command(player, entry, 1)


def test_a_bedrock_players_name_is_one_word():
    assert reset_command(".Alex_1", "door") == "typewriter puzzle admin reset .Alex_1 door"
