"""Hierarchical clustering: trees of nested clusters, built by merging or by splitting."""
