"""The engine of a `styleeq_copy` bundle: the Bible styles, and those learned from pairs."""
