"""What Typewriter's extensions say of their entries. The hub edits and checks them, never plays."""
