"""Feeds on the network: fetching them, polling subscriptions and publishing stories."""

MAX_BYTES = 32 * 2**20
