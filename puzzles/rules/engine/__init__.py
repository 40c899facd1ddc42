"""What is common to every puzzle, from a player's approach to the reward."""
