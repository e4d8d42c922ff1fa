"""Names for groups of documents."""
