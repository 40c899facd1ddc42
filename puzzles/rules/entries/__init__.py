"""Entry types, each declared once: parsing, validation, forms and docs all read these."""
