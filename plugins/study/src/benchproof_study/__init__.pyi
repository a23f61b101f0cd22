from ._analysis import analyze as analyze
from ._campaign import Study as Study
from ._findings import Analysis as Analysis
