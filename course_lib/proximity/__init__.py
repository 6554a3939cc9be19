"""How alike two things are."""
