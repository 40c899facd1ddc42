"""What imported totals count for: their history, their copies, and strikes and chains."""
