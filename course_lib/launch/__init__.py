"""Starting the course, and handling its notebook files."""
