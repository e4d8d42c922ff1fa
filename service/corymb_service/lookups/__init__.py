"""Answers from a collection's index: expansion, words, interests, routing and topics."""
