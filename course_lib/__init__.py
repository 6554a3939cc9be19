"""Cluster analysis in plain, compiled loops: the library behind the course's notebooks.

The public names are listed in ``__init__.pyi``. Each loads on first use, so a script that only
clusters never imports matplotlib or ipywidgets.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
