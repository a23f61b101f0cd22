"""What an installation holds: `python benchmarks/install_size.py`."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHOICES = {
    "The core": [ROOT / "core"],
    "The core and `openai:`": [
        ROOT / each for each in ("core", "adapters/chat", "adapters/openai")
    ],
    "Everything but `botorch`": [ROOT],
    "Inspect AI": ["inspect-ai"],
}

print("| | Packages | MB |\n|---|---:|---:|")
for title, requirements in CHOICES.items():
    with tempfile.TemporaryDirectory() as folder:
        install = ["pip", "install", "--quiet", "--no-sources", "--target", folder, *requirements]
        subprocess.run([sys.executable, "-m", "uv", *install, "-p", sys.executable], check=True)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
        print(f"| {title} | {len(list(Path(folder).glob('*.dist-info')))} | {size / 1e6:.0f} |")
