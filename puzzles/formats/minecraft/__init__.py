"""Minecraft's own files: saved worlds and schematics. It uses no Django."""
