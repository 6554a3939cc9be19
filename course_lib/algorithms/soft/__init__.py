"""Methods that share an object among clusters: fuzzy c-means and the Gaussian mixture."""
