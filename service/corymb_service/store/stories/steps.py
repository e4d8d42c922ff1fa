"""One step of grouping: planned from the live articles with no lock held, and then stored."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from corymb.collector import collector_paused
from corymb.tasks.stories.articles import DAY, Article, is_light_edit, read_articles
from corymb.tasks.stories.grouping import LIVE_ARTICLES, group
from corymb.tasks.stories.heat import tally
from corymb.tasks.stories.identity import NO_STORY, succeed
from corymb_service.store.stories.forgetting import forget_deleted
from corymb_service.store.stories.rows import Progress, delete, insert, latest_documents, redirect
from corymb_service.store.stories.schema import articles, mergers, progress, stories
from corymb_service.store.view import Entry, View

STEP = 4000  # documents
RECALLED_ARTICLES = 3000  # from the archive, for articles that come late

_RECALLED_DAYS = 2  # on each side of an article's date


class Member(NamedTuple):
    place: int
    number: int
    story: int
    article: Article


class Step(NamedTuple):
    reached: Progress
    removed: list[int]  # the numbers of articles that were deleted or have a new version
    written: list[Member]
    moved: dict[int, int]  # the new stories of other articles, by number
    merged: dict[int, int]
    touched: set[int]  # stories


@collector_paused()
def plan(view: View, before: Progress) -> Step:
    entries = view.changes(before.revision, STEP)
    revision = entries[-1].revision if len(entries) == STEP else view.state.revision
    # A document's number is the revision that first stored it.
    known = [entry.number for entry in entries if entry.number <= before.revision]
    rows = view.rows_with(articles.c.number, known, "place", "number", "story", "packed")
    old = {row.number: row for row in rows}
    edited, new = _read(view, [entry for entry in entries if entry.record is not None], old)
    touched = {row.story for row in old.values()}
    if not new:
        return Step(Progress(revision, before.last_id), list(old), edited, {}, {}, touched)

    live = _live(view, new)
    if old:
        versions = {one.number: (one.number, one.story, one.article.pack()) for one in edited}
        live = [
            versions.get(row[0], row) for row in live if row[0] in versions or row[0] not in old
        ]
    numbers, formers, packed = zip(*live, strict=True) if live else ((), (), ())
    groups = group(packed, formers, [member.article for member in new])
    after = succeed([*formers, *(member.story for member in new)], groups, before.last_id)

    moved = {}
    for number, former, story in zip(numbers, formers, after.stories, strict=False):
        if story != former:
            moved[number] = story
            touched.update((former, story))
    homes = after.stories[len(live) :]
    placed = [member._replace(story=story) for member, story in zip(new, homes, strict=True)]
    reached = Progress(revision, after.last_id)
    return Step(reached, list(old), edited + placed, moved, after.merged, touched.union(homes))


def _read(
    view: View, entries: Sequence[Entry], old: dict[int, Any]
) -> tuple[list[Member], list[Member]]:
    """The articles that stay in their stories, and those that need one."""
    edited: list[Member] = []
    new: list[Member] = []
    if not entries:
        return edited, new
    documents, arrivals = [e.document for e in entries], [e.arrived or 0.0 for e in entries]
    read = read_articles(documents, arrivals, latest_documents(view))
    former = {row.story for row in old.values()}
    sizes = dict(map(tuple, view.rows_with(stories.c.id, former, "id", "size")))
    for entry, article in zip(entries, read, strict=True):
        was = old.get(entry.number)
        if was and is_light_edit(was.packed, article):
            edited.append(Member(was.place, was.number, was.story, article))
        else:
            # An article that was its whole story takes the id along.
            story = was.story if was and sizes[was.story] == 1 else NO_STORY
            new.append(Member(entry.revision, entry.number, story, article))
    return edited, new


def _live(view: View, new: Sequence[Member]) -> list[Sequence[Any]]:
    """Older articles that are dated near the new ones, and then the latest arrivals."""
    everything, run = view.select(articles, "number", "story", "packed"), view.connection.execute
    rows = list(run(everything.order_by(articles.c.place.desc()).limit(LIVE_ARTICLES)).all())
    if len(rows) == LIVE_ARTICLES and (periods := _periods(new)):
        (oldest,) = view.rows_with(articles.c.number, [rows[-1].number], "place")
        near = articles.c.date.between(sa.bindparam("start"), sa.bindparam("end"))
        archived = (
            everything.where(articles.c.place < oldest.place, near)
            .order_by(articles.c.date.desc(), articles.c.place.desc())
            .limit(RECALLED_ARTICLES // len(periods))
        )
        for start, end in reversed(periods):
            rows += run(archived, {"start": start, "end": end}).all()
    return list(reversed(rows))


def _periods(members: Sequence[Member]) -> list[tuple[float, float]]:
    periods: list[tuple[float, float]] = []
    for date in sorted(m.article.date for m in members if m.article.date is not None):
        start, end = date - _RECALLED_DAYS * DAY, date + _RECALLED_DAYS * DAY
        if periods and start <= periods[-1][1]:
            start, _ = periods.pop()
        periods.append((start, end))
    return periods


@collector_paused()
def apply(view: View, step: Step) -> None:
    delete(view, articles.c.number, step.removed)
    written = [
        (number, place, story, article.source, article.date, article.arrived, article.pack())
        for place, number, story, article in step.written
    ]
    insert(view, articles, written)
    redirect(view, articles.c.number, step.moved)
    redirect(view, articles.c.story, step.merged)  # with the articles that are no longer live
    redirect(view, mergers.c.story, step.merged)
    insert(view, mergers, list(step.merged.items()))

    members = defaultdict(list)
    found = view.rows_with(articles.c.story, step.touched, "story", "date", "arrived", "source")
    for story, date, arrived, source in found:
        members[story].append((arrived if date is None else date, source))
    tallies = [(story, step.reached.revision, *tally(some)) for story, some in members.items()]
    delete(view, stories.c.id, step.touched)
    insert(view, stories, tallies)
    delete(view, mergers.c.story, step.touched - members.keys())

    delete(view, progress.c.collection_id, [view.state.id])
    insert(view, progress, [step.reached])
    if view.state.revision > step.reached.revision:
        forget_deleted(view.connection, view.state.id, step.reached.revision)
