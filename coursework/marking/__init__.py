"""What stays with the instructor: the hidden tests, and the means of keeping them hidden."""
