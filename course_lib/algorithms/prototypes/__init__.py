"""k-modes and k-prototypes: the loop of k-means, with modes for the categories."""
