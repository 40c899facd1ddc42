"""The staff console: servers, players, moderation and the audit log."""
