"""The word game: letter blocks, Nether codes, glassing beds and the logo block."""
