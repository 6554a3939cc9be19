"""Drawing on matplotlib axes, in the course's look. Each function takes the axes first."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
