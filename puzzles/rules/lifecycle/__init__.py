"""What every puzzle does around its board: audiences, sessions, rewards and triggers."""
