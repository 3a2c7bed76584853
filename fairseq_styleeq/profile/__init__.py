"""A text beside the known styles: its rates, and its sentences that fit one least."""
