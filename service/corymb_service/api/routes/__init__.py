"""Every module here is found by the app, with its routes and hooks."""
