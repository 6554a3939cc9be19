"""Statistical studies, too long to be tests. Run one with ``python -m``."""
