"""Keeping a hub running: start-up, upgrades, backups, health and metrics."""
