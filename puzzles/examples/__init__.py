"""The example temple: its entries, its building, and how it is loaded."""
