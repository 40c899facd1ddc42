"""What every type's solver shares: its answers, and a way to write a solution down."""
