"""Formulas over the options' letters. They are parsed and computed here, and never executed."""

import ast
import functools
import itertools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from benchproof import UsageError
from benchproof_whatworked._masks import Shape, Values, all_masks, letters

MAX_CHARACTERS = 20_000
MAX_DEPTH = 40
GRAMMAR = (
    "A formula is written as in Python, and a letter's value is its level: numbers, + - * / **, "
    "comparisons (1 if true, else 0), and, or, not, `x if condition else y`, min, max, abs, exp, "
    "log, sqrt, and `[x, y, z][C]` for a value at each level. "
    "For example: 0.7 + 0.1*A - 0.2*B*(1-C)."
)

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
    ast.Not: np.logical_not,
    ast.And: lambda left, right: np.where(left, right, left),
    ast.Or: lambda left, right: np.where(left, left, right),
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
_OF_ONE = {"abs": np.abs, "exp": np.exp, "log": np.log, "sqrt": np.sqrt}
_OF_SEVERAL = {"min": np.minimum, "max": np.maximum}
# As people and models type them. In Python, ^ would bind more weakly than +.
_SPELLINGS = str.maketrans({"^": "**", "\u2212": "-", "\u00d7": "*", "\u00b7": "*"})
_LONGEST_SHOWN = 40


def evaluate(formula: str, shape: Shape) -> Values:
    """Return a formula's value for each mask, unclipped, or raise UsageError."""
    with np.errstate(all="ignore"):
        cube = _Evaluation(shape).of(_parse(formula), depth=0)
    values = np.broadcast_to(cube, shape).flatten()
    if not np.isfinite(values).all():
        mask = all_masks(shape)[int(np.argmin(np.isfinite(values)))]
        raise UsageError(f"The formula gives no finite number for the mask {mask}.")
    return values


def _parse(formula: str) -> ast.expr:
    if len(formula) > MAX_CHARACTERS:
        raise UsageError(f"A formula has at most {MAX_CHARACTERS:,} characters.")
    lines = [line.partition("#")[0] for line in formula.translate(_SPELLINGS).splitlines()]
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(" ".join(" ".join(lines).split()), mode="eval").body
    except (SyntaxError, ValueError) as error:
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise UsageError(f"The formula cannot be read: {cause}. {GRAMMAR}") from None
    except (RecursionError, MemoryError):
        raise UsageError("The formula has too many terms, or nests too deeply.") from None


class _Evaluation:
    """Each letter lies along an axis of its own, so a term is only as large as its letters."""

    def __init__(self, shape: Shape) -> None:
        axes = np.indices(shape, dtype=float, sparse=True)
        self._levels = dict(zip(letters(len(shape)), axes, strict=True))

    def of(self, node: ast.expr, depth: int) -> Values:
        if depth > MAX_DEPTH:
            raise UsageError(f"A formula nests at most {MAX_DEPTH} deep.")
        return np.asarray(self._value(node, functools.partial(self.of, depth=depth + 1)), float)

    def _value(self, node: ast.expr, of: Callable[[ast.expr], Values]) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
                return float(number)
            case ast.Name(id=name) if name.upper() in self._levels:
                return self._levels[name.upper()]
            case ast.Name():
                known = ", ".join(self._levels)
                raise UsageError(f"{_shown(node)} is not one of the options' letters, {known}.")
            case ast.BinOp():
                return _chain(node, of)
            case ast.UnaryOp(op=sign, operand=operand):
                return _operator(sign)(of(operand))
            case ast.BoolOp(op=word, values=operands):
                return functools.reduce(_operator(word), map(of, operands))
            case ast.Compare(left=first, ops=signs, comparators=rest):
                pairs = zip(signs, itertools.pairwise(map(of, [first, *rest])), strict=True)
                truths = (_operator(sign)(*pair) for sign, pair in pairs)
                return functools.reduce(np.logical_and, truths)
            case ast.IfExp(test=condition, body=then, orelse=otherwise):
                return np.where(of(condition), of(then), of(otherwise))
            case ast.Call(func=ast.Name(id=name), args=[only], keywords=[]) if name in _OF_ONE:
                return _OF_ONE[name](of(only))
            case ast.Call(ast.Name(id=name), [_, _, *_] as several, []) if name in _OF_SEVERAL:
                return functools.reduce(_OF_SEVERAL[name], map(of, several))
            case ast.Subscript():
                return _lookup(node, of)
        raise UsageError(f"A formula cannot hold {_shown(node)}. {GRAMMAR}")


def _chain(node: ast.expr, of: Callable[[ast.expr], Values]) -> Values:
    """A long sum is a deep tree to the parser, and no nesting to its author."""
    steps = []
    while isinstance(node, ast.BinOp):
        steps.append((_operator(node.op), node.right))
        node = node.left
    result = of(node)
    for operator, operand in reversed(steps):
        result = operator(result, of(operand))
    return result


def _lookup(node: ast.expr, of: Callable[[ast.expr], Values]) -> Values:
    """Index a list, or a list of lists. An index that has no item gives no number."""
    indices: list[Values] = []
    while isinstance(node, ast.Subscript):
        indices.insert(0, of(node.slice))
        node = node.value

    def pick(table: ast.expr, remaining: list[Values]) -> Values:
        if not remaining:
            return of(table)
        if not isinstance(table, ast.List | ast.Tuple):
            raise UsageError(f"Only a list takes an index, and not {_shown(table)}.")
        picked = np.array(np.nan)
        for number, item in enumerate(table.elts):
            picked = np.where(remaining[0] == number, pick(item, remaining[1:]), picked)
        return picked

    return pick(node, indices)


def _operator(sign: ast.AST) -> Callable[..., Any]:
    if type(sign) not in _OPERATORS:
        raise UsageError(f"A formula cannot hold the operator {type(sign).__name__}. {GRAMMAR}")
    return _OPERATORS[type(sign)]


def _shown(node: ast.expr) -> str:
    # Never a part of a long one: it may be a key, which is redacted only when whole.
    length = (node.end_col_offset or 0) - node.col_offset
    return (
        repr(ast.unparse(node))
        if length <= _LONGEST_SHOWN
        else f"its {length} characters from {node.col_offset + 1} on"
    )
