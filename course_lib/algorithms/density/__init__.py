"""Clusters as dense regions: of points within a distance, or of the cells of a grid."""
