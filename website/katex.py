"""Maths by KaTeX, served with the site, so that a page asks nothing of any other host."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

VERSION = "0.16.22"


def copy_to(folder: Path, downloads: Path) -> None:
    """Put KaTeX's script, styles and fonts in `folder`, fetching them with npm the first time."""
    package = downloads / VERSION / "node_modules" / "katex"
    if not package.is_dir():
        npm = shutil.which("npm")
        if npm is None:
            raise SystemExit("The site's maths needs KaTeX, which npm fetches. Install Node.js.")
        quietly = ["--no-save", "--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"]
        prefix = f"--prefix={downloads / VERSION}"
        subprocess.run([npm, "install", prefix, *quietly, f"katex@{VERSION}"], check=True)
    shutil.copytree(package / "dist" / "fonts", folder / "fonts")
    for name in ("dist/katex.min.js", "dist/katex.min.css", "LICENSE"):
        shutil.copy(package / name, folder)


def _write_maths(writer: Any, node: nodes.Element) -> None:
    tag = "span" if isinstance(node, nodes.math) else "div"
    writer.body.append(f'<{tag} class="math">{writer.encode(node.astext())}</{tag}>')
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("katex", (_write_maths, None), (_write_maths, None))
    app.add_css_file("../katex/katex.min.css")
    app.add_js_file("../katex/katex.min.js", loading_method="defer")
    app.add_js_file("maths.js", loading_method="defer")
