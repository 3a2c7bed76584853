"""A document's way to an engine and back."""
