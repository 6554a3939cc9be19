"""The workbench: an explorer that takes a student's own table through the six stages."""
