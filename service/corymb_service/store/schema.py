"""The tables as they are today. A change here needs a file in migrations/versions."""

import sqlalchemy as sa

metadata = sa.MetaData()

# Where Alembic notes the last migration.
version = sa.Table(
    "corymb_version", metadata, sa.Column("version_num", sa.String(32), primary_key=True)
)


def owner() -> sa.Column[int]:
    """The column that ties a row to its collection, and deletes the row with it."""
    return sa.Column(
        "collection_id",
        sa.Integer,
        sa.ForeignKey("collections.id", ondelete="CASCADE"),
        primary_key=True,
        nullable=False,
    )


# Times are seconds since 1970. Users' text is kept as bytes, since PostgreSQL's text types
# refuse NUL and neither database takes a lone surrogate.

collections = sa.Table(
    "collections",
    metadata,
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

# A deleted document keeps its row, without `record` or `arrived`, to tell of the deletion.
documents = sa.Table(
    "documents",
    metadata,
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

feeds = sa.Table(
    "feeds",
    metadata,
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

saved_clusters = sa.Table(
    "saved_clusters",
    metadata,
    owner(),
    sa.Column("key", sa.Text, nullable=False),  # of the collection's state and the options
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("result", sa.LargeBinary, nullable=False),
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("collection_id", sa.Integer, sa.ForeignKey("collections.id", ondelete="CASCADE")),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
    sa.Column("started", sa.Double),
    sa.Column("finished", sa.Double),
    # When a queued job may start, and when a running one's lease ends.
    sa.Column("due", sa.Double, nullable=False),
    # Only a running job has these. That slots differ bounds how many run, whoever claims them.
    sa.Column("slot", sa.Integer, unique=True),
    sa.Column("lease", sa.Text),
    sa.Column("progress", sa.LargeBinary),
    sa.Column("error", sa.LargeBinary),
    sa.Index("jobs_by_status", "status"),
)

# A job's options, documents and result, in parts that no database finds too large.
job_parts = sa.Table(
    "job_parts",
    metadata,
    sa.Column("job_id", sa.Text, sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
