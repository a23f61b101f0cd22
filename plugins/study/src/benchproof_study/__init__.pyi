from ._api import Analysis as Analysis
from ._api import analyze as analyze
from ._campaign import Study as Study
