"""Stories, their articles and their mergers."""

import sqlalchemy as sa
from alembic import op

from corymb_service.store.schema import owner

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "story_progress",
        owner(),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("last_id", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "story_articles",
        owner(),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("place", sa.BigInteger, nullable=False),
        sa.Column("story", sa.BigInteger, nullable=False),
        sa.Column("source", sa.BigInteger, nullable=False),
        sa.Column("date", sa.Double),
        sa.Column("arrived", sa.Double, nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
        sa.Index("story_articles_by_place", "collection_id", "place"),
        sa.Index("story_articles_by_story", "collection_id", "story"),
        sa.Index("story_articles_by_date", "collection_id", "date", "place"),
    )
    op.create_table(
        "stories",
        owner(),
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("changed", sa.BigInteger, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("sources", sa.BigInteger, nullable=False),
        sa.Column("first", sa.Double, nullable=False),
        sa.Column("last", sa.Double, nullable=False),
        sa.Column("rank", sa.Double, nullable=False),
        sa.Column("card", sa.LargeBinary),
        sa.Index("stories_by_heat", "collection_id", "rank", "id"),
        sa.Index("stories_by_time", "collection_id", "last", "id"),
        sa.Index("stories_by_change", "collection_id", "changed"),
    )
    op.create_table(
        "story_mergers",
        owner(),
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("story", sa.BigInteger, nullable=False),
        sa.Index("story_mergers_by_story", "collection_id", "story"),
    )
