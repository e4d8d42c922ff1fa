"""What lasts: collections and all that belongs to them, in SQLite or PostgreSQL."""
