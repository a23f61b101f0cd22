"""Agent benchmarks whose every number can be re-derived.

The public names are those in `__init__.pyi`. Each is imported on first use, so that
`benchproof --help` pays for none of them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
