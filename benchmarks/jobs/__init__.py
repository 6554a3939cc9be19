"""One module for each family of methods. Each has ``cases()``, and may have ``MEMORY``."""
