"""Putting levels into a command, where they stay text."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath

from benchproof_study._campaign.plan import NUMBER, REPLICATE, Plan

# ${NAME} belongs to a shell, and {{name}} stands for the text {name}.
_BRACES = re.compile(r"\{(?P<escaped>\{[^{}]+\})\}|(?<!\$)\{(?P<name>[^{}]+)\}")
_LIKE_A_NAME = re.compile(r"[^\W\d][\w.-]*")
_OPTION = re.compile(r"--?[^\W\d][\w.-]*")
_SCRIPT_FLAGS = {
    r"(ba|da|z|k|a|c|tc|fi)?sh|su": r"-[a-z]*c[a-z]*|--command",
    r"(python|pypy)[\d.]*": r"-[A-Za-z]*c",
    r"perl|ruby|node|Rscript|julia|lua": r"-[a-z]*[eE]|--eval",
    r"sbatch": r"--wrap",
    r"env": r"-S|--split-string",
}


def fill(template: str, values: Mapping[str, str]) -> str:
    """Replace the placeholders in one pass, so that braces in a level mean nothing."""
    return _BRACES.sub(
        lambda match: match["escaped"] or values.get(match["name"], match[0]), template
    )


def fill_in(plan: Plan, values: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
    """Give a run's command and variables, without the options of factors that it does not have."""
    absent = plan.factors.keys() - values.keys()
    blanks = dict.fromkeys(absent, "") | dict(values)
    command: list[str] = []
    for previous, argument in itertools.pairwise(["", *plan.command]):
        names = set(_names([argument])) & blanks.keys()
        if not names or not names <= absent:
            command.append(fill(argument, blanks))
        elif _BRACES.fullmatch(argument) and _OPTION.fullmatch(previous):
            command.pop()
        elif not (argument.startswith("-") or "=" in argument):
            # Left out, it would move the arguments after it.
            command.append(fill(argument, blanks))
    return command, {name: fill(text, blanks) for name, text in plan.environment.items()}


def uses(plan: Plan, name: str) -> bool:
    return name in _names([*plan.command, *plan.environment.values()])


def command_mistakes(plan: Plan) -> Iterator[str]:
    if not plan.command:
        return
    known = [*plan.factors, NUMBER, REPLICATE]
    templates = [*plan.command, *plan.environment.values()]
    used = _names(templates)
    for name in used:
        if name not in known and _LIKE_A_NAME.fullmatch(name):
            yield f"command: {{{name}}} is no factor. To pass it as it is, write {{{{{name}}}}}"
    for name in plan.factors:
        if name not in used:
            yield f"command: neither it nor [environment] has {{{name}}}, so no run would vary it"
    for program, script in _scripts(plan.command):
        for name in _names([script]):
            if name in known:
                yield (
                    f"command: {program} would read {{{name}}} as code. Pass it through "
                    "[environment], or as an argument of a script"
                )
    if any("\0" in text for text in [*templates, *plan.environment]):
        yield "command: a program cannot be given a NUL character"
    for name in plan.environment:
        if not name or "=" in name:
            yield f"environment: {name!r} cannot name a variable"


def _names(templates: Sequence[str]) -> list[str]:
    found = (match["name"] for template in templates for match in _BRACES.finditer(template))
    return list(dict.fromkeys(filter(None, found)))


def _scripts(command: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Find the arguments that well-known programs read as code, even behind `srun` or `nice`."""
    for place, argument in enumerate(command):
        program, rest = PurePath(argument).name, command[place + 1 :]
        if program == "ssh":
            # It joins its arguments into one line for the remote shell.
            yield from ((program, word) for word in rest)
        for programs, flags in _SCRIPT_FLAGS.items():
            if re.fullmatch(programs, program):
                yield program, _script(rest, flags)


def _script(arguments: Sequence[str], flags: str) -> str:
    previous = ""
    for place, argument in enumerate(arguments):
        flag, _, attached = argument.partition("=")
        if re.fullmatch(flags, flag):
            following = (word for word in arguments[place + 1 :] if not word.startswith("-"))
            return attached or next(following, "")
        # Past a script's file or module, `-c` is that script's own flag.
        if argument == "-m" or not (argument.startswith("-") or previous.startswith("-")):
            break
        if re.search(r"\.(py|sh|pl|rb|js|R|jl|lua)$", argument):
            break
        previous = argument
    return ""
