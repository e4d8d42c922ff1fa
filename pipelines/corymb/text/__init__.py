"""Text to tokens, and tokens to the terms that are counted."""
