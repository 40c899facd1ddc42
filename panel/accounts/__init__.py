"""Staff accounts, their roles and invitations."""
