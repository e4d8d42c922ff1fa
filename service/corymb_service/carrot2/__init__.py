"""Carrot2's protocol, as an adapter over `corymb.cluster`."""
