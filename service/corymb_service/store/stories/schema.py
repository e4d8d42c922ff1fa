"""The tables of stories. A change here needs a file in migrations/versions."""

import sqlalchemy as sa

from corymb_service.store.schema import metadata, owner

progress = sa.Table(
    "story_progress",
    metadata,
    owner(),
    sa.Column("revision", sa.BigInteger, nullable=False),  # grouped up to here
    sa.Column("last_id", sa.BigInteger, nullable=False),
)

# Each Article, packed, under its document's number. Beside it are the fields that queries need.
articles = sa.Table(
    "story_articles",
    metadata,
    owner(),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("place", sa.BigInteger, nullable=False),  # in the order of grouping
    sa.Column("story", sa.BigInteger, nullable=False),
    sa.Column("source", sa.BigInteger, nullable=False),
    sa.Column("date", sa.Double),
    sa.Column("arrived", sa.Double, nullable=False),
    sa.Column("packed", sa.LargeBinary, nullable=False),
    sa.Index("story_articles_by_place", "collection_id", "place"),
    sa.Index("story_articles_by_story", "collection_id", "story"),
    sa.Index("story_articles_by_date", "collection_id", "date", "place"),
)

# The fields of a Tally. The card is written when the story is first shown after a change.
stories = sa.Table(
    "stories",
    metadata,
    owner(),
    sa.Column("id", sa.BigInteger, primary_key=True),
    sa.Column("changed", sa.BigInteger, nullable=False),  # a revision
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

mergers = sa.Table(
    "story_mergers",
    metadata,
    owner(),
    sa.Column("id", sa.BigInteger, primary_key=True),
    sa.Column("story", sa.BigInteger, nullable=False),  # the survivor, as of now
    sa.Index("story_mergers_by_story", "collection_id", "story"),
)
