"""Sphinx settings. The manual documents the installed package."""

import os
from pathlib import Path

import cantstop

# Otherwise autodoc reads the stubs, which hold no docstrings.
os.environ["SPHINX_AUTODOC_IGNORE_NATIVE_MODULE_TYPE_STUBS"] = "1"

project = "cantstop"
author = "The cantstop authors"
copyright = author
release = cantstop.__version__

extensions = ["sphinx.ext.autodoc", "sphinx.ext.doctest"]
exclude_patterns = ["_build"]
autodoc_member_order = "bysource"
autodoc_typehints = "none"
doctest_global_setup = "import cantstop\nfrom cantstop import *"

html_theme = "furo"
html_title = f"cantstop {release}"

# The playground joins the manual once tools/wasm/playground.sh has built it.
site = Path(__file__).parents[1] / "build" / "site"
if (site / "play").is_dir():
    html_extra_path = [str(site)]
    tags.add("playground")  # noqa: F821 (Sphinx defines it)
