"""Tables whose columns are of different kinds, and have gaps."""
