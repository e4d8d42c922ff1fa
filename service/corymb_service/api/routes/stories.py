"""A collection's news stories."""

from typing import Any

from corymb.options.stories import StoryOptions, TopicOptions
from corymb_service.api import Call, route
from corymb_service.api.schemas import (
    CLUSTER,
    COUNT,
    ID,
    NUMBER,
    RESULT,
    TEXT,
    array,
    nullable,
    record,
)
from corymb_service.store.stories.listing import get_story, list_stories, list_topics

NEWS = record(
    {"new": {"type": "boolean"}},
    headline=TEXT,
    url=TEXT,
    summary=TEXT,
    first=TEXT,
    last=TEXT,
    sources=array(TEXT),
    reports=COUNT,
    reprints=array(array(ID)),
    heat=NUMBER,
    merged=array(TEXT),
)
STORY = {"allOf": [CLUSTER, NEWS]}


@route(
    "GET",
    "/v1/collections/<name>/stories",
    options=StoryOptions,
    returns=record(stories=array(STORY), next=nullable(TEXT), since=TEXT),
)
def stories(call: Call, name: str) -> Any:
    """List the stories, hottest first. With no filter, every document is in exactly one.

    Documents that came since the last such request are grouped first.
    """
    return list_stories(call.store, name, call.options(StoryOptions))


@route("GET", "/v1/collections/<name>/stories/<id>", returns=STORY)
def story(call: Call, name: str, id: str) -> Any:
    """Get one story. The id of one that has merged gives the survivor."""
    return get_story(call.store, name, id)


@route("GET", "/v1/collections/<name>/topics", options=TopicOptions, returns=RESULT, heavy=True)
def story_topics(call: Call, name: str) -> Any:
    """Roll the hottest stories up into broader topics, whose `documents` are ids of stories."""
    return list_topics(call.store, name, call.options(TopicOptions))
