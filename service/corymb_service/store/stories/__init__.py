"""A collection's stories. They are brought up to date when somebody asks for them."""

from corymb_service.store.stories.listing import get_story, list_stories, list_topics

__all__ = ["get_story", "list_stories", "list_topics"]
