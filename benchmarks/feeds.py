"""Reads each real feed in DATA/feeds, and compares it with its row of manifest.tsv.

A feed passes if it gives the listed number of entries and first title, read as a file and stored
as a fetch would store it, and if storing it again changes nothing. No URL in it is fetched.
"""

import csv
import tempfile
from pathlib import Path

import corymb
from common import parser
from corymb.readers.opml import read_opml
from corymb_service import Collection


def passes(path: Path, expected: tuple[int, str], collection: Collection) -> bool:
    if path.suffix == ".opml":
        titles = list(read_opml(path.read_text(encoding="utf-8")).values())
        return (len(titles), titles[0]) == expected
    revisions = set()
    for _ in range(2):
        collection.feeds.gather([path])
        revisions.add(collection.info()["revision"])
    readings = corymb.read(path), list(collection)
    found = {(len(records), records[0].get("title", "")) for records in readings}
    return found == {expected} and len(revisions) == 1


def main() -> None:
    folder = parser(__doc__).parse_args().data / "feeds"
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    right = 0
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows:
            collection = Collection(row["file"], Path(scratch, "feeds.db"))
            passed = passes(
                folder / row["file"], (int(row["entries"]), row["first_title"]), collection
            )
            right += passed
            print(f"{row['file']:22} {row['format']:14} {'ok' if passed else 'WRONG'}")
    print(f"{right} of {len(rows)} match the manifest")
    raise SystemExit(right < len(rows))


if __name__ == "__main__":
    main()
