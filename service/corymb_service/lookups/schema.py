"""The table of saved clusters. A change here needs a file in the store's migrations."""

import sqlalchemy as sa

from corymb_service.store.schema import metadata, owner

saved_clusters = sa.Table(
    "saved_clusters",
    metadata,
    owner(),
    sa.Column("key", sa.Text, nullable=False),  # of the collection's state and the options
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("result", sa.LargeBinary, nullable=False),
)
