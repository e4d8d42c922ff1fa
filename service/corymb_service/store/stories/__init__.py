"""A collection's stories. They are brought up to date when somebody asks for them."""


def __getattr__(name):  # type: ignore[no-untyped-def]
    if name not in ("get_story", "list_stories", "list_topics"):
        raise AttributeError(name)
    from corymb_service.store.stories import listing

    return getattr(listing, name)
