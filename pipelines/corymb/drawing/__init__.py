"""Pictures of plain data, as SVG text."""
