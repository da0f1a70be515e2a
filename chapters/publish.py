"""Make the book's HTML edition and notebooks in a new folder: python chapters/publish.py DIR.

It needs the `book` extra. The work is done in edition/.
"""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def publish(folder: Path) -> int:
    """Write both editions. Return 1 if Sphinx warns, or else 0."""
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # `chapters` is not installed
    from chapters.edition.notebooks import notebook
    from chapters.edition.web_pages import write_html
    from chapters.refresh import lessons

    with TemporaryDirectory() as work:
        edition = Path(work, "edition")
        (edition / "notebooks").mkdir(parents=True)
        for page in lessons():
            (edition / f"notebooks/{page.stem}.ipynb").write_text(notebook(page), encoding="utf-8")
        status = write_html(Path(work, "source"), edition)
        shutil.copytree(edition, folder, dirs_exist_ok=True)
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder that is new or empty")
    folder = parser.parse_args().folder
    # An earlier edition may hold a reader's work, in its notebooks.
    if folder.is_file() or any(folder.glob("*")):
        parser.error(f"{folder} is in use. Name a folder that is new or empty.")
    status = publish(folder)
    # Unlike `print`, this cannot fail on a name that the console has no letters for.
    parser.exit(
        status, f"Open {folder / 'index.html'}. The notebooks are in {folder / 'notebooks'}.\n"
    )
