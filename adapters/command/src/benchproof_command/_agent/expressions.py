"""JMESPath, in which a preset says where an event holds a fact."""

import jmespath  # type: ignore[import-untyped]

from benchproof import Json


class _Functions(jmespath.functions.Functions):  # type: ignore[misc]
    """JMESPath can add numbers, but not subtract them."""

    @jmespath.functions.signature({"types": ["number"]}, {"types": ["number"]})  # type: ignore[untyped-decorator]
    def _func_difference(self, whole: float, part: float) -> float:
        return whole - part


_OPTIONS = jmespath.Options(custom_functions=_Functions())


def checked(expression: str) -> str:
    """Raise ValueError if it does not parse."""
    jmespath.compile(expression)
    return expression


def search(expression: str, event: Json) -> Json:
    try:
        return jmespath.search(expression, event, _OPTIONS)
    except (jmespath.exceptions.JMESPathError, TypeError):
        # Each expression meets events of every shape.
        return None
