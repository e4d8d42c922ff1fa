"""Collections, their documents and their feeds."""

import sqlalchemy as sa
from alembic import op

from corymb_service.store.schema import owner

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "collections",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("uid", sa.Text, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("updated", sa.Double, nullable=False),
        sa.Column("retention_days", sa.Double),
        sa.Column("expires", sa.Double),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "documents",
        owner(),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("key", sa.LargeBinary, nullable=False, unique=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("arrived", sa.Double),
        sa.Column("id", sa.LargeBinary, nullable=False),
        sa.Column("fields", sa.LargeBinary),
        sa.Column("record", sa.LargeBinary),
        sa.Index("documents_by_revision", "collection_id", "revision"),
        sa.Index("documents_by_arrival", "collection_id", "arrived"),
    )
    op.create_table(
        "feeds",
        owner(),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("trusted", sa.Boolean, nullable=False),
        sa.Column("title", sa.Text),
        sa.Column("added", sa.Double, nullable=False),
        sa.Column("due", sa.Double, nullable=False),
        sa.Column("checked", sa.Double),
        sa.Column("succeeded", sa.Double),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("not_before", sa.Double),
        sa.Column("entries", sa.Integer),
        sa.Column("etag", sa.Text),
        sa.Column("last_modified", sa.Text),
        sa.Index("feeds_by_due", "due"),
    )
