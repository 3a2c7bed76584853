"""The pretrained rewriter, which writes whole sentences."""
