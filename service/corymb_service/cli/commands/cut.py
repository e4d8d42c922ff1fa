"""Cut a saved tree into labelled groups, without clustering again."""

import click

from corymb.options.tree import DrawingOptions
from corymb_service.cli.files import (
    RESULT_FORMATS,
    ending,
    output_option,
    print_result,
    print_text,
    result_format,
)
from corymb_service.cli.flags import flags


@click.command("cut")
@click.argument("path", metavar="TREE", type=click.Path(allow_dash=True))
@flags(DrawingOptions)
@click.option(
    "--format",
    "form",
    type=click.Choice([*RESULT_FORMATS, "svg"], case_sensitive=False),
    help="As for `corymb cluster`, or `svg` for a drawing of the tree with this cut.",
)
@output_option
def command(path: str, options: DrawingOptions, form: str | None, output: str | None) -> None:
    """Cut a saved tree into labelled groups, without clustering again.

    TREE is the JSON from `corymb tree`, or - for standard input.

    \b
      corymb cut tree.json --k 20 --depth 2
      corymb cut tree.json --threshold 0.1 --output tree.svg
    """
    from corymb.tasks.tree import DocumentTree
    from corymb_service.cli.saved import read_saved

    drawn = form == "svg" if form else ending(output) == ".svg"
    form = "svg" if drawn else result_format(form, output)
    tree = DocumentTree.from_dict(read_saved(path, "corymb tree", output))
    if drawn:
        print_text(tree.draw_with(options), output)
    else:
        result = tree.cut_with(options)
        print_result(result, form, output)
