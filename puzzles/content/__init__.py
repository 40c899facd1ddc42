"""The draft that admins edit, and the releases made from it."""
