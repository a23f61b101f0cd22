"""Studies that choose their own runs.

`--help` imports the commands through this package, so `Study` is imported only on first use.
"""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from benchproof_study._campaign.study import Study as Study

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs={"study": ["Study"]})
