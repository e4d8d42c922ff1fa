"""Add related words to a query, and tell its senses."""

from typing import TYPE_CHECKING

import click

import corymb
import corymb_service
from corymb.options.lookups import ExpansionOptions, ListExpansionOptions
from corymb_service.cli import listing
from corymb_service.cli.files import encoding_option, files_argument, print_json, read_files
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar
from corymb_service.cli.sources import collection_option, given, require_one

if TYPE_CHECKING:
    from corymb.tasks.expansion.terms import Expansion


@click.command("expand")
@click.argument("query")
@files_argument
@collection_option
@flags(ListExpansionOptions, skip=["query"])
@listing.FORMAT
@encoding_option
def command(
    files: tuple[str, ...],
    collection: str | None,
    options: ListExpansionOptions,
    form: str,
    encoding: str | None,
) -> None:
    """Expand QUERY from a collection, or from the results or documents in each FILE.

    With --syntax, only the query for the engine is printed.

    \b
      corymb expand "who invented the light bulb" --collection library
      corymb expand jaguar results.json
      corymb expand "heat shield" -c papers --syntax lucene --search-fields title,text
    """
    require_one(files, collection)
    with progress_bar():
        if collection:
            others = given(options, ExpansionOptions, but={"query"})
            expansion = corymb_service.Collection(collection).expand(str(options.query), **others)
        else:
            expansion = corymb.expand(read_files(files, encoding, options.fields), **given(options))
    if form == "text" and options.syntax == "elasticsearch":
        print_json({"query": expansion.query})
    else:
        lines = [expansion.query] if options.syntax else _lines(expansion)
        listing.show(form, expansion.to_dict(), lines)


def _lines(expansion: "Expansion") -> list[str]:
    lines = [f"{weight:.3f}  {term}" for term, weight in expansion.terms]
    if expansion.senses:
        lines += ["", "Senses:"]
    for sense in expansion.senses:
        lines.append(f"{sense.share:>5.0%}  {sense.label}: {', '.join(t for t, _ in sense.terms)}")
    return lines
