"""How Sphinx builds the manual."""

import importlib
import sys
from importlib.metadata import version as installed
from pathlib import Path

sys.path.append(str(Path(__file__).parent))
# autodoc rewrites the annotations of pydantic's BaseModel, after which the MCP SDK fails to import.
importlib.import_module("_commands")

project = "benchproof"
release = installed("benchproof-core")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_click"]

html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3

# Docstrings mark code as Markdown does.
default_role = "literal"
add_module_names = False
autodoc_member_order = "bysource"
autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "show-inheritance": True,
    "exclude-members": "model_config, model_post_init",
}
