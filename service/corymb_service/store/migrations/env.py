"""Alembic's entry point. The caller holds the transaction and the lock."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"], version_table="corymb_version"
)
context.run_migrations()
