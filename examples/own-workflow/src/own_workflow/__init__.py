"""Two conditions on one file of made-up kiln readings."""

from functools import partial

from benchproof_workflows import Condition, DataFile, Source, read_samples
from benchproof_workflows.families.regression import Regression
from own_workflow.compression import Compression

KILN = Source(
    "kiln",
    [DataFile("kiln.csv", package="own_workflow")],
    partial(read_samples, target="strength", ignored=["batch"]),
    credit="Made up for this example",
    licence="CC0",
)

CONDITIONS = [
    Condition("kiln_regression", Regression, KILN, options=4),
    Condition("kiln_compression", Compression, KILN),
]
