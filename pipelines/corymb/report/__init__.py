"""A result as one HTML file. The workbench draws with the same components, in `assets`."""
