"""One module for each subcommand: its `command`, and a first line for `corymb --help`."""
