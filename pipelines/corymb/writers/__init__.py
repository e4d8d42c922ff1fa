"""Turns a result into a table for people, a file or a data frame."""

from corymb.writers.files import write
from corymb.writers.frames import to_frame

__all__ = ["to_frame", "write"]
