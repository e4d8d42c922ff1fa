"""The tables of jobs. A change here needs a file in the store's migrations."""

import sqlalchemy as sa

from corymb_service.store.schema import metadata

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
parts = sa.Table(
    "job_parts",
    metadata,
    sa.Column("job_id", sa.Text, sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
