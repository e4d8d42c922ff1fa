"""Pages of stories, one story by its id, and topics."""

import re
import reprlib
from datetime import datetime
from typing import Any, TypeAlias

import sqlalchemy as sa

import corymb
from corymb.dates import parse_date
from corymb.errors import InputError
from corymb.options.stories import StoryFilter, StoryOptions, TopicOptions
from corymb.progress import report
from corymb_service.errors import NotFoundError
from corymb_service.store.collections import Store
from corymb_service.store.stories.rows import Progress, progress_of
from corymb_service.store.stories.schema import mergers, stories
from corymb_service.store.stories.showing import FIELDS, Json, agreed, show
from corymb_service.store.view import View

Query: TypeAlias = "sa.Select[*tuple[Any, ...]]"

_WHOLE = "([0-9]{1,18})"
_DECIMAL = r"(-?[0-9]{1,18}\.?[0-9]{0,24}(?:e-[0-9]{2})?)"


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
        shown = show(view, rows[: options.limit])
    since, following = f"{prefix}_{moment.revision}_{moment.last_id}", None
    if len(rows) > options.limit:
        last = rows[options.limit - 1]
        following = f"{since}_{options.order}_{getattr(last, key.name)!r}_{last.id}"
    page = agreed(store, shown)
    if options.since:
        page = [story | {"new": int(story["id"]) > seen.last_id} for story in page]
    return {"stories": page, "next": following, "since": since}


def get_story(store: Store, name: str, story_id: str | int) -> Json:
    """The story with this id, or the one that it has merged into."""
    catch_up(store, name)
    with store.reading(name) as view:
        ids = [int(story_id)] if re.fullmatch(_WHOLE, str(story_id)) else []
        ids += [row.story for row in view.rows_with(mergers.c.id, ids, "story")]
        shown = show(view, list(view.rows_with(stories.c.id, ids, *FIELDS)))
    if not shown.stories:
        raise NotFoundError(f"The collection {name!r} has no story {reprlib.repr(story_id)}.")
    return agreed(store, shown)[0]


def list_topics(store: Store, name: str, options: TopicOptions) -> Json:
    """The hottest stories, clustered: a result whose `documents` are the ids of stories."""
    catch_up(store, name)
    with store.reading(name) as view:
        hottest = _matching(view, options).order_by(stories.c.rank.desc(), stories.c.id.desc())
        shown = show(view, view.connection.execute(hottest.limit(options.limit)).all())
    documents = [
        {"id": s["id"], "title": s["headline"], "text": [s["summary"], *s["terms"]]}
        for s in agreed(store, shown)
    ]
    return corymb.cluster(documents, k=options.k).to_dict()


def catch_up(store: Store, name: str) -> None:
    """Groups all that was stored before the call.

    No process remembers anything between steps, and a step is stored only if nobody else has taken
    it meanwhile. So all workers tell the same story.
    """
    goal = None
    while True:
        with store.reading(name) as view:
            state, before = view.state, progress_of(view)
            goal = min(state.revision, goal or state.revision)
            if before.revision >= goal:
                return
            from corymb_service.store.stories import steps  # slow to import, and often not needed

            report("Grouping stories", before.revision, goal)
            step = steps.plan(view, before)
        with store.writing(name) as view:
            if view.state.uid == state.uid and progress_of(view) == before:
                steps.apply(view, step)


def _matching(view: View, wanted: StoryFilter) -> Query:
    query = view.select(stories, *FIELDS).where(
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
