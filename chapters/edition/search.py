"""Index the edition by sections, since Sphinx's own index leads only to the top of a page."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.search import IndexBuilder, js_index


def write_index(app: Sphinx) -> None:
    """Replace the index by one in which each section is a document, named by its address."""
    index = IndexBuilder(app.env, "en", {}, "")
    for page in sorted(app.env.found_docs):
        tree = app.env.get_doctree(page)
        for section in tree.findall(nodes.section):
            address, title = f"{page}.html", app.env.titles[page].astext()
            if section.parent is not tree:
                address += f"#{section['ids'][0]}"
                title = f"{section[0].astext()} — {title}"
            own = [child.deepcopy() for child in section if not isinstance(child, nodes.section)]
            document = tree.copy()
            document.append(nodes.section("", *own, ids=section["ids"]))
            index.feed(address, page, title, document)
    with Path(app.outdir, "searchindex.js").open("w", encoding="utf-8") as file:
        index.dump(file, js_index)
