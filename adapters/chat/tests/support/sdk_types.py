"""Checks JSON against the TypedDicts of an SDK, and refuses the fields that they lack.

pydantic would let those pass, and reads an Iterable only when someone iterates over it.
"""

import types
import typing
from collections import abc
from functools import cache

import typing_extensions as extensions


def mismatch(value, expected, place="", tolerated=()):
    """Say where and how a value differs from a type, or return None."""
    origin, arguments = typing.get_origin(expected), typing.get_args(expected)
    if isinstance(expected, extensions.TypeAliasType):
        return mismatch(value, expected.__value__, place, tolerated)
    if origin in (typing.Required, typing.NotRequired, typing.Annotated):
        return mismatch(value, arguments[0], place, tolerated)
    if origin in (typing.Union, types.UnionType):
        return _of_a_union(value, arguments, place, tolerated)
    if extensions.is_typeddict(expected):
        return _of_an_object(value, expected, place, tolerated)
    if origin is typing.Literal:
        fits = any(value == each and type(value) is type(each) for each in arguments)
    elif origin in (dict, abc.Mapping):
        fits = isinstance(value, dict)
    elif origin is not None:
        if not isinstance(value, list):
            return f"{place}: Input should be a list"
        found = (mismatch(v, arguments[0], f"{place}.{i}", tolerated) for i, v in enumerate(value))
        return next(filter(None, found), None)
    else:
        fits = expected in (object, type(value)) or (expected, type(value)) == (float, int)
    return None if fits else f"{place}: Input should be {getattr(expected, '__name__', expected)}"


def _of_a_union(value, members, place, tolerated):
    # The member with the same tag first: it is likeliest to fit, and has the best explanation.
    tagged = [member for member in members if _shares_a_tag(value, member)]
    problems = []
    untagged = [member for member in members if not extensions.is_typeddict(member)]
    for member in [*tagged, *untagged] if tagged else members:
        if not (problem := mismatch(value, member, place, tolerated)):
            return None
        problems.append(problem)
    # The deepest is about the member that was meant.
    return max(problems, key=lambda problem: problem.partition(":")[0].count("."))


def _shares_a_tag(value, member):
    if not isinstance(value, dict) or not extensions.is_typeddict(member):
        return False
    fields = _fields(member)
    tag = next((name for name in ("type", "role", "stream") if name in value), None)
    return tag in value and tag in fields and not mismatch(value[tag], fields[tag])


def _of_an_object(value, expected, place, tolerated):
    if not isinstance(value, dict):
        return f"{place}: Input should be an object"
    fields = _fields(expected)
    for name in [*value, *_required(expected) - value.keys()]:
        here = f"{place}.{name}".lstrip(".")
        if name not in value:
            return f"{here}: Field required"
        if name not in fields and name not in tolerated:
            return f"{here}: Extra inputs are not permitted"
        if name in fields and (problem := mismatch(value[name], fields[name], here, tolerated)):
            return problem
    return None


@cache
def _fields(typed_dict):
    return extensions.get_type_hints(typed_dict, include_extras=True)


@cache
def _required(typed_dict):
    fields = _fields(typed_dict).items()
    return {name for name, each in fields if typing.get_origin(each) is typing.Required}
