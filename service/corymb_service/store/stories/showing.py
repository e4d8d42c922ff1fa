"""Rows of stories as users see them. A story's card is made when it is first shown, and kept."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa

from corymb.tasks.stories.heat import heat
from corymb_service.store.collections import Store
from corymb_service.store.records import decode, decode_all, encode, iso_time
from corymb_service.store.stories.forgetting import forget_deleted
from corymb_service.store.stories.rows import latest_documents
from corymb_service.store.stories.schema import articles, mergers, stories
from corymb_service.store.view import State, View

Json: TypeAlias = dict[str, Any]

FIELDS = ("id", "changed", "first", "last", "rank", "card")


class Shown(NamedTuple):
    state: State
    stories: dict[int, Json]
    new_cards: dict[tuple[int, int], Json]  # by their story, and the revision of its last change


def show(view: View, rows: Sequence[Any]) -> Shown:
    """Takes rows of FIELDS. Pass the answer to `agreed` once the view is closed."""
    ids = [row.id for row in rows]
    card_of = dict(zip(ids, decode_all(row.card for row in rows), strict=True))
    made = _make_cards(view, [story for story in ids if card_of[story] is None])
    card_of |= made
    merged = defaultdict(list)
    for story, former in sorted(view.rows_with(mergers.c.story, ids, "story", "id")):
        merged[story].append(str(former))
    newest = view.connection.scalar(
        view.select(stories, "last").order_by(stories.c.last.desc()).limit(1)
    )
    shown = {
        story: {
            "id": str(story),
            **card,
            "first": iso_time(first),
            "last": iso_time(last),
            "heat": heat(rank, newest or 0),
            "merged": merged[story],
        }
        for story, _, first, last, rank, _ in rows
        if (card := card_of[story])
    }
    new_cards = {(row.id, row.changed): made[row.id] for row in rows if row.id in made}
    return Shown(view.state, shown, new_cards)


def _make_cards(view: View, ids: list[int]) -> dict[int, Json]:
    """A story whose documents have all just been deleted gets none."""
    if not ids:
        return {}
    from corymb.tasks.stories.cards import cards  # slow to import, and often not needed

    rows = view.rows_with(articles.c.story, ids, "date", "arrived", "number", "story")
    in_time = sorted((arrived if date is None else date, *rest) for date, arrived, *rest in rows)
    story_of = {number: story for _, number, story in in_time}
    members = defaultdict(list)
    for entry in view.by_numbers(story_of):
        members[story_of[entry.number]].append(entry.document)
    own = {document.id for some in members.values() for document in some}
    others = [document for document in latest_documents(view) if document.id not in own]
    return dict(zip(members, cards(list(members.values()), others), strict=True))


def agreed(store: Store, shown: Shown) -> list[Json]:
    """Stores the new cards. Where another worker was first, its card counts."""
    if shown.new_cards:
        with store.writing(shown.state.name) as view:
            if view.state.uid == shown.state.uid:
                _store_cards(view, shown)
                forget_deleted(view.connection, view.state.id, shown.state.revision)
    return list(shown.stories.values())


def _store_cards(view: View, shown: Shown) -> None:
    ids, unwritten = [story for story, _ in shown.new_cards], []
    for story, changed, stored in view.rows_with(stories.c.id, ids, "id", "changed", "card"):
        if (card := shown.new_cards.get((story, changed))) and stored is None:
            unwritten.append({"story": story, "card": encode(card)})
        elif card:
            shown.stories[story] |= decode(stored)
    if unwritten:
        own = stories.c.collection_id == view.state.id, stories.c.id == sa.bindparam("story")
        view.connection.execute(stories.update().where(*own), unwritten)
