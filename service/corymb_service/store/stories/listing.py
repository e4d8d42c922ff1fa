"""Pages of stories, one story by its id, and topics."""

import re
import reprlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa

import corymb
from corymb.dates import parse_date
from corymb.errors import InputError
from corymb.options.stories import StoryFilter, StoryOptions, TopicOptions
from corymb.tasks.stories.cards import cards
from corymb.tasks.stories.heat import heat
from corymb_service.errors import NotFoundError
from corymb_service.store.collections import Store
from corymb_service.store.records import decode, decode_all, encode, iso_time
from corymb_service.store.stories.catching_up import (
    Progress,
    catch_up,
    latest_documents,
    progress_of,
)
from corymb_service.store.stories.forgetting import forget_deleted
from corymb_service.store.stories.schema import articles, mergers, stories
from corymb_service.store.view import State, View

Json: TypeAlias = dict[str, Any]
Query: TypeAlias = "sa.Select[*tuple[Any, ...]]"

_FIELDS = ("id", "changed", "first", "last", "rank", "card")
_WHOLE = "([0-9]{1,18})"
_DECIMAL = r"(-?[0-9]{1,18}\.?[0-9]{0,24}(?:e-[0-9]{2})?)"


class Shown(NamedTuple):
    state: State
    stories: dict[int, Json]
    new_cards: list[Json]


def list_stories(store: Store, name: str, options: StoryOptions) -> Json:
    """A page of `stories`, the cursor of the `next`, and the `since` for asking what changes."""
    catch_up(store, name)
    key = stories.c.rank if options.order == "heat" else stories.c.last
    with store.reading(name) as view:
        prefix, moment, query = view.state.uid[:8], progress_of(view), _matching(view, options)
        if options.cursor:
            pattern = f"{prefix}_{_WHOLE}_{_WHOLE}_{options.order}_{_DECIMAL}_{_WHOLE}"
            revision, last_id, value, story = _parts(options.cursor, pattern, "cursor", "next")
            moment = Progress(int(revision), int(last_id))
            query = query.where(sa.tuple_(key, stories.c.id) < (float(value), int(story)))
        seen = Progress()
        if options.since:
            pattern = f"{prefix}_{_WHOLE}_{_WHOLE}"
            seen = Progress(*map(int, _parts(options.since, pattern, "since", "since")))
            # What changes while the pages are read is left to the next digest.
            query = query.where(stories.c.changed.between(seen.revision + 1, moment.revision))
        query = query.order_by(key.desc(), stories.c.id.desc()).limit(options.limit + 1)
        rows = view.connection.execute(query).all()
        shown = _show(view, rows[: options.limit])
    since, following = f"{prefix}_{moment.revision}_{moment.last_id}", None
    if len(rows) > options.limit:
        last = rows[options.limit - 1]
        following = f"{since}_{options.order}_{getattr(last, key.name)!r}_{last.id}"
    page = _agreed(store, shown)
    if options.since:
        page = [story | {"new": int(story["id"]) > seen.last_id} for story in page]
    return {"stories": page, "next": following, "since": since}


def get_story(store: Store, name: str, story_id: str | int) -> Json:
    """The story with this id, or the one that it has merged into."""
    catch_up(store, name)
    with store.reading(name) as view:
        ids = [int(story_id)] if re.fullmatch(_WHOLE, str(story_id)) else []
        ids += [row.story for row in view.rows_with(mergers.c.id, ids, "story")]
        shown = _show(view, list(view.rows_with(stories.c.id, ids, *_FIELDS)))
    if not shown.stories:
        raise NotFoundError(f"The collection {name!r} has no story {reprlib.repr(story_id)}.")
    return _agreed(store, shown)[0]


def list_topics(store: Store, name: str, options: TopicOptions) -> Json:
    """The hottest stories, clustered: a result whose `documents` are the ids of stories."""
    catch_up(store, name)
    with store.reading(name) as view:
        hottest = _matching(view, options).order_by(stories.c.rank.desc(), stories.c.id.desc())
        shown = _show(view, view.connection.execute(hottest.limit(options.limit)).all())
    documents = [
        {"id": s["id"], "title": s["headline"], "text": [s["summary"], *s["terms"]]}
        for s in _agreed(store, shown)
    ]
    return corymb.cluster(documents, k=options.k).to_dict()


def _matching(view: View, wanted: StoryFilter) -> Query:
    query = view.select(stories, *_FIELDS).where(
        stories.c.size >= wanted.min_size, stories.c.sources >= wanted.min_sources
    )
    if after := _date(wanted.after, "after"):
        query = query.where(stories.c.last >= after.timestamp())
    if before := _date(wanted.before, "before"):
        query = query.where(stories.c.first < before.timestamp())
    return query


def _date(value: str | None, option: str) -> datetime | None:
    try:
        return parse_date(value)
    except InputError as error:
        raise InputError(f"Option {option!r} takes a date. {error}") from None


def _parts(cursor: str, pattern: str, option: str, field: str) -> tuple[str, ...]:
    if match := re.fullmatch(pattern, cursor):
        return match.groups()
    raise InputError(
        f"Option {option!r} takes the {field!r} of an earlier answer to this question about this "
        f"collection, not {reprlib.repr(cursor)}."
    )


def _show(view: View, rows: Sequence[Any]) -> Shown:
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
    new_cards = [
        {"story": row.id, "version": row.changed, "card": encode(made[row.id])}
        for row in rows
        if row.id in made
    ]
    return Shown(view.state, shown, new_cards)


def _make_cards(view: View, ids: list[int]) -> dict[int, Json]:
    """A story whose documents have all just been deleted gets none."""
    if not ids:
        return {}
    rows = view.rows_with(articles.c.story, ids, "date", "arrived", "number", "story")
    in_time = sorted((arrived if date is None else date, *rest) for date, arrived, *rest in rows)
    story_of = {number: story for _, number, story in in_time}
    members = defaultdict(list)
    for entry in view.by_numbers(story_of):
        members[story_of[entry.number]].append(entry.document)
    own = {document.id for some in members.values() for document in some}
    others = [document for document in latest_documents(view) if document.id not in own]
    return dict(zip(members, cards(list(members.values()), others), strict=True))


def _agreed(store: Store, shown: Shown) -> list[Json]:
    """Stores the new cards. Where another worker was first, its card counts."""
    if shown.new_cards:
        with store.writing(shown.state.name) as view:
            if view.state.uid == shown.state.uid:
                _store_cards(view, shown)
                forget_deleted(view.connection, view.state.id, shown.state.revision)
    return list(shown.stories.values())


def _store_cards(view: View, shown: Shown) -> None:
    pending = {(card["story"], card["version"]): card for card in shown.new_cards}
    ids, unwritten = [story for story, _ in pending], []
    for story, version, stored in view.rows_with(stories.c.id, ids, "id", "changed", "card"):
        if (story, version) not in pending:
            continue
        if stored is None:
            unwritten.append({"story": story, "card": pending[story, version]["card"]})
        else:
            shown.stories[story] |= decode(stored)
    if unwritten:
        own = stories.c.collection_id == view.state.id, stories.c.id == sa.bindparam("story")
        view.connection.execute(stories.update().where(*own), unwritten)
