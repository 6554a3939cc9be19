"""A whole table's way through the six stages: features, method, picture, profile and export."""
