"""What a draft can lead to in play, worked out without playing it."""
