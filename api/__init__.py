"""An artificial economy of small programs that learns hard problems.

This file runs before any `hayek.*` import, so it loads each name only when it is first used.
The names are listed in `__init__.pyi`, where editors and type checkers see them too.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
