"""The clusters that were last found in each collection."""

import sqlalchemy as sa
from alembic import op

from corymb_service.store.schema import owner

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "saved_clusters",
        owner(),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("result", sa.LargeBinary, nullable=False),
    )
