"""The README as the front page, the pages under docs/, and the table of contents."""

import re
import shutil
from pathlib import Path

from course_lib.launch.lessons import lessons

ROOT = Path(__file__).resolve().parents[1]
_LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\((?!\w+:|#)([^)#\s]+)(#[^)\s]*)?\)")


def write_prose(source: Path, reference: list[str]) -> None:
    """Copy the Markdown pages to `source`, and list every page of the site on the front one."""
    shutil.copytree(ROOT / "docs", source / "docs", ignore=shutil.ignore_patterns(".*"))
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    pages = [*sorted(ROOT.glob("docs/**/[!.]*.md")), *ROOT.glob("CHANGELOG.md")]
    manual = [page.relative_to(ROOT).as_posix() for page in pages]
    manual = [name for name in manual if "/." not in name]
    # In the order of the README's last links to them, which is its table of the docs.
    manual.sort(key=lambda name: readme.rfind(f"({name})") % (len(readme) + 1))
    for name in manual:
        page = ROOT / name
        text = _relinked(page.read_text(encoding="utf-8"), page.parent)
        (source / name).write_text(text, encoding="utf-8")
    contents = [
        _toctree("Lessons", [f"notebooks/{lesson.name}" for lesson in lessons()]),
        _toctree("Manual", manual),
        _toctree("Reference", reference),
    ]
    front = "\n\n".join([_relinked(readme, ROOT), *contents])
    (source / "index.md").write_text(front, encoding="utf-8")


def _toctree(caption: str, names: list[str]) -> str:
    return "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", *names, "```"])


def _relinked(text: str, folder: Path) -> str:
    """Mend the links that work on GitHub and would not here. A dead one is left for Sphinx."""

    def mend(link: re.Match[str]) -> str:
        words, path, anchor = link.groups("")
        target = (folder / path).resolve()
        if target == ROOT / "README.md":
            return f"[{words}](/index.md{anchor})"
        in_docs = target.is_relative_to(ROOT / "docs") and target.is_file()
        published = in_docs or target in lessons() or target == ROOT / "CHANGELOG.md"
        # Sphinx would offer any other file for download, a graded solution included.
        return link[0] if published or not target.exists() else words

    return _LINK.sub(mend, text)
