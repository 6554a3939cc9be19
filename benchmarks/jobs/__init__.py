"""One module for each family of methods. Each has ``cases()``, and may have ``MEMORY``."""

import pkgutil

FAMILIES = [m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_")]
