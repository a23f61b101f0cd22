"""Write the list of packages from which the core tells a user what to install."""

import json
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "core/src/benchproof/_plugins/catalogue.json"


def catalogue() -> str:
    lines = []
    for path in (ROOT / "core/pyproject.toml", *sorted(ROOT.glob("[!.]*/*/pyproject.toml"))):
        if (folder := path.parent.relative_to(ROOT)).parts[0] == "examples":
            continue
        project = tomllib.loads(path.read_text("utf-8"))["project"]
        names = [re.split(r"[^\w.-]", each)[0] for each in project["dependencies"]]
        entry = {
            "folder": folder.as_posix(),
            "needs": [name for name in names if name.startswith("benchproof-")],
            "plugins": {
                group.removeprefix("benchproof."): sorted(plugins)
                for group, plugins in project.get("entry-points", {}).items()
            },
        }
        lines.append(f" {json.dumps(project['name'])}: {json.dumps(entry)}")
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    CATALOGUE.write_text(catalogue())
