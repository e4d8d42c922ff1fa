"""Takes a deleted document's words out of the story tables at once, not at the next grouping."""

import sqlalchemy as sa

from corymb_service.store.schema import documents
from corymb_service.store.stories.schema import articles, stories


def forget_deleted(connection: sa.Connection, collection_id: int, since: int) -> None:
    """Blanks what was made from the documents that were deleted after a revision."""
    deleted = sa.select(documents.c.number).where(
        documents.c.collection_id == collection_id,
        documents.c.revision > since,
        documents.c.record.is_(None),
    )
    theirs = articles.c.collection_id == collection_id, articles.c.number.in_(deleted)
    blank = {"packed": b"", "source": 0}
    if connection.execute(articles.update().where(*theirs), blank).rowcount:
        told = stories.c.id.in_(sa.select(articles.c.story).where(*theirs))
        mine = stories.c.collection_id == collection_id
        connection.execute(stories.update().where(mine, told), {"card": None})
