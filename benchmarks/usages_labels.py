"""Check the shipped cases' labels with compilers and interpreters, and no language server.

For each case, renaming the labelled places must leave the program's output as it was, which shows
that none is missing. Leaving out any one required usage must then break or change the program,
which shows that each is needed. A type lookup becomes an assertion of that type. A program with
conditional code is built in each of its configurations.

    python benchmarks/usages_labels.py [LANGUAGE...] [--suite hard] [--corpus DIR]
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

import benchproof_usages
from benchproof_usages import Workspace

SHIPPED = Path(benchproof_usages.__file__).with_name("corpus")
COMMANDS = {
    "python": f"'{sys.executable}' -B -S main.py",
    "typescript": "tsc --strict --skipLibCheck --target es2020 --module commonjs --lib es2020 "
    "--outDir out src/main.ts ../console.d.ts && node out/main.js",
    "go": "go run .",
    "cpp": "g++ -std=c++20 -Iinclude src/*.cpp -o program && ./program",
    "rust": "rustc --edition 2021 -Awarnings src/main.rs -o program && ./program",
}
RUSTC = "rustc --edition 2021 -Awarnings"
PILOT = f"{RUSTC} pilot/src/main.rs --extern harbour=libharbour.rlib"
GXX = "g++ -std=c++20 -Iinclude src/*.cpp"
HARD_COMMANDS = {
    "python": COMMANDS["python"],
    "typescript": "tsc --project packages/app",
    "go": "go run -trimpath . && GOOS=windows go vet -trimpath -bools -tags peak . ./rail "
    "&& go vet -trimpath -bools print_timetable.go",
    "cpp": f"{GXX} -o program && ./program && {GXX} -DDRAFT -fsyntax-only",
    "rust": f"{RUSTC} harbour/src/lib.rs --crate-name harbour --crate-type lib "
    f"&& {PILOT} -o program && ./program && {PILOT} --emit metadata --test "
    "--cfg 'feature=\"night\"' --cfg windows -Aexplicit_builtin_cfgs_in_flags",
    "java": "javac -J-XX:TieredStopAtLevel=1 --release 21 -d out -sourcepath src "
    "src/museum/Main.java && java -XX:TieredStopAtLevel=1 -cp out museum.Main",
}
ASSERTIONS = {
    "python": "({value} if type({value}) is {type} else None)",
    "typescript": ";({value} satisfies {type})",
    "go": "func(v *h2o.{type}) *h2o.{type} {{ return v }}(&{value})",
    "cpp": "static_cast<{type}&>({value})",
    "rust": "(&{value} as &{type})",
}

Place = tuple[str, int, int, int]


def place(symbol: dict) -> Place:
    start, end = symbol["location"]["range"]["start"], symbol["location"]["range"]["end"]
    path = symbol["location"]["uri"].removeprefix("benchmark://source/")
    return path, start["line"] + 1, start["character"], end["character"]


def output(source: Workspace, document: dict, edits: dict[Place, str]) -> str | None:
    """Run an edited copy of the source. None if it does not compile or run."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = source.copy_to(Path(scratch, "source")).root
        # TypeScript's own declaration of it takes ten times as long to compile.
        Path(scratch, "console.d.ts").write_text("declare const console: {log(...v: any): void};")
        for (path, line, *offsets), text in sorted(edits.items(), reverse=True):
            encoding = document["positionEncoding"]
            start, end = (source.to_column(path, line, each, encoding) - 1 for each in offsets)
            lines = (copy / path).read_text("utf-8").split("\n")
            lines[line - 1] = lines[line - 1][:start] + text + lines[line - 1][end:]
            (copy / path).write_text("\n".join(lines), "utf-8")
        done = subprocess.run(
            document["command"], shell=True, cwd=copy, capture_output=True, text=True
        )
    return None if done.returncode else done.stdout + done.stderr


def faults(source: Workspace, document: dict, case: dict, original: str) -> Iterator[str]:
    name = case["declaration"]["displayName"]
    required = case["expectedUsages"]
    labelled = [case["declaration"], *required, *case.get("allowedExtraUsages", ())]
    renamed = {place(each): f"{name}Renamed" for each in labelled if each["displayName"] == name}
    if output(source, document, renamed) != original:
        yield "renaming the labelled places changes the program"
    for usage in map(place, required):
        if output(source, document, renamed | {usage: name}) == original:
            yield f"{usage} need not be renamed"
    for lookup in case.get("usageLookups", ()):
        if not {place(lookup["usage"]), place(lookup["expectedDeclaration"])} <= renamed.keys():
            yield "a lookup's ends are not among the renamed places"
    for lookup in case.get("typeLookups", ()):
        assertion = ASSERTIONS[document["language"]].format(
            value=lookup["expression"]["displayName"], type=f"{name}Renamed"
        )
        edits = renamed | {place(lookup["expression"]): assertion}
        if (
            lookup["expectedType"] != case["declaration"]
            or output(source, document, edits) != original
        ):
            yield "the expression does not have the expected type"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*")
    parser.add_argument("--suite", choices=["basic", "hard"], default="basic")
    parser.add_argument("--corpus", type=Path, default=SHIPPED, help="a copy of the shipped folder")
    arguments = parser.parse_args()
    hard = arguments.suite == "hard"
    corpus = arguments.corpus / "hard" if hard else arguments.corpus
    commands = HARD_COMMANDS if hard else COMMANDS
    failed = False
    for language in arguments.languages or commands:
        name = f"{language}-hard" if hard else language
        document = yaml.safe_load((corpus / f"benchmarks/cases/{name}.yaml").read_bytes())
        document["command"] = commands[language]
        source = Workspace(corpus / document["source"]["path"])
        if (original := output(source, document, {})) is None:
            sys.exit(f"The {language} source does not run with: {commands[language]}")
        confirmed = 0
        for case in document["cases"]:
            found = list(faults(source, document, case, original))
            confirmed += not found
            for fault in found:
                print(f"{case['id']}: {fault}")
        usages = sum(len(case["expectedUsages"]) for case in document["cases"])
        print(
            f"{language}: {confirmed} of {len(document['cases'])} cases hold, with {usages} usages"
        )
        failed |= confirmed < len(document["cases"])
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
