"""The command, the HTTP service, the cache and the store."""
