"""A small day of news, and a collection on each database."""

import pytest

from corymb_service import Collection

HEADLINES = {
    "quake": [
        "Strong earthquake shakes Valparaiso in central Chile",
        "Chile earthquake: buildings collapse in Valparaiso",
        "Rescuers search Valparaiso rubble after Chile earthquake",
    ],
    "rates": [
        "Bank of Norway raises interest rates to curb inflation",
        "Norway lifts interest rates again as inflation persists",
    ],
    "comet": ["Amateur astronomer discovers a bright green comet"],
}


@pytest.fixture
def day():
    """Ids are `quake0`, `quake1` and so on. Each story's articles have different sources."""
    return [
        {
            "id": f"{name}{n}",
            "title": title,
            "source": f"Paper {n}",
            "date": f"2025-03-10T{hour}:00Z",
        }
        for (name, titles), hour in zip(HEADLINES.items(), (10, 11, 12), strict=True)
        for n, title in enumerate(titles)
    ]


@pytest.fixture
def news(store, day):
    collection = Collection("news", store)
    collection.add(day)
    return collection
