"""What a check needs to see of this machine, besides its copy of the project."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchproof import UsageError
from benchproof_usages._draw.languages import Language
from benchproof_usages._draw.project import Project

# Not a prefix whole, as it may be a home.
_PARTS_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg")


class Toolchain:
    """Finds the programs of a check on the user's PATH, and the folders that they run from."""

    def __init__(
        self, project: Project, language: Language, check: str, shared: Sequence[Path]
    ) -> None:
        self.readable = [path.resolve() for path in shared]
        self.readable += [project.root / folder for folder in project.dependencies]
        self.environment: dict[str, str] = {}
        self.cargo_downloads: list[Path] = []
        self._folders = [project.root / "node_modules/.bin"]
        search = os.pathsep.join([str(self._folders[0]), os.environ.get("PATH", os.defpath)])
        for word in dict.fromkeys([*_programs_of(check), *language.programs]):
            found = shutil.which(project.root / word if "/" in word else word, path=search)
            if not found or self._add_environment(Path(found)):
                continue
            # The copy has the project's own programs, which must not run outside the sandbox.
            if not Path(found).is_relative_to(project.root):
                self._add(Path(found))
        folders = [*map(str, self._folders), "/usr/local/bin", "/usr/bin", "/bin"]
        self.environment["PATH"] = os.pathsep.join(dict.fromkeys(folders))

    def _add(self, program: Path) -> None:
        if program.name == "go":
            root, modules = _ask(program, "env", "GOROOT", "GOMODCACHE")
            self.readable += [Path(root), Path(modules)]
            self.environment |= {"GOMODCACHE": modules, "GOPROXY": "off"}
            self._folders.append(Path(root, "bin"))
        elif program.name in ("cargo", "rustc") and (rustc := shutil.which("rustc")):
            # rustup's stand-ins would need its home, where cargo keeps credentials.
            self._add_prefix(Path(_ask(Path(rustc), "--print", "sysroot")[0]))
            home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
            self.cargo_downloads = [home / "registry", home / "git"]
            self.readable += self.cargo_downloads
        else:
            python = program.with_name("python3") if program.name == "pytest" else program
            if re.fullmatch(r"python[\d.]*", python.name) and python.exists():
                # It may be a version manager's stand-in.
                self._add_prefix(Path(_ask(python, "-I", "-c", "import sys; print(sys.prefix)")[0]))
            self._folders.append(program.parent)
            for path in (program, program.resolve()):
                packages = [folder for folder in path.parents if folder.name == "node_modules"]
                self.readable += [*packages[-1:], path]
                if path.parent.name == "bin" and not packages:
                    self._add_prefix(path.parent.parent)

    def _add_environment(self, program: Path) -> bool:
        """Add the virtual environment that a program is in, if any, and the Python behind it."""
        prefix = program.parent.parent
        if not (prefix / "pyvenv.cfg").is_file():
            return False
        home = re.findall(r"(?m)^home *= *(.+)", (prefix / "pyvenv.cfg").read_text("utf-8"))
        self._add_prefix(prefix)
        for folder in (*map(Path, home), (prefix / "bin/python").resolve().parent):
            self._add_prefix(folder.parent)
        return True

    def _add_prefix(self, prefix: Path) -> None:
        self._folders.append(prefix / "bin")
        self.readable += [prefix / part for part in _PARTS_OF_A_PREFIX]


def _programs_of(check: str) -> list[str]:
    """The first word of each command in a line of the shell."""
    words = shlex.shlex(check, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    programs, expected = [], True
    try:
        for word in words:
            if word in ("&&", "||", ";", "|", "("):
                expected = True
            elif expected and not re.match(r"\w+=|(env|exec|nice)$", word):
                programs.append(word)
                expected = False
    except ValueError as error:
        raise UsageError(f"--check is not a command of the shell: {error}.") from error
    return programs


def _ask(program: Path, *arguments: str) -> list[str]:
    # From the root folder, so that nothing of the project's runs outside the sandbox.
    done = subprocess.run([program, *arguments], cwd="/", capture_output=True, text=True)
    if done.returncode:
        raise UsageError(f"{program} does not work: {done.stderr.strip()}")
    return done.stdout.splitlines()
