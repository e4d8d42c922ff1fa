"""Each task's options, declared once with their limits and help.

One declaration serves the Python call, the JSON body, the command's flags, the OpenAPI document
and the cache key. Nothing here imports numerics.
"""
