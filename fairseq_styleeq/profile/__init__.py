"""A text's rates beside those of the known styles."""
