"""Read tables as spreadsheets, trackers and people save them.

pandas is imported only when a table is read.
"""

from benchproof_tables._numbers import parse_number
from benchproof_tables._read import read_table
from benchproof_tables._sheet import Sheet, fold

__all__ = ["Sheet", "fold", "parse_number", "read_table"]
