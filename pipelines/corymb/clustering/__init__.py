"""Clustering of matrices. Nothing here knows about text."""
