"""k-medoids: clusters represented by their own members, under any dissimilarity."""
