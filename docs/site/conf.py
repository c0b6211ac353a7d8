"""The site. Its source is the whole repository, so that links work here as on GitHub."""

import html
import re
from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import msvm_edu

project = html_title = "msvm-edu"
release = msvm_edu.__version__
html_show_copyright = html_copy_source = False

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
root_doc = "docs/site/index"
include_patterns = [
    "CONTRIBUTING.md",
    "docs/**.md",
    "docs/**.rst",
    "exercises/*/*.ipynb",
    "notebooks/*.ipynb",
]
html_theme = "furo"
html_extra_path = ["index.html"]
html_static_path = ["site.css"]
html_css_files = ["site.css"]

myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True  # as in Jupyter
myst_heading_anchors = 3
nb_execution_mode = "off"  # the lessons are committed with their outputs, and tested apart
nb_render_markdown_format = "myst"

default_role = "code"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
napoleon_use_ivar = True


class LessonSection(SphinxDirective):
    """Show one section of a lesson, so that its text has no second copy."""

    required_arguments = 2
    final_argument_whitespace = True

    def run(self) -> list:
        name, heading = self.arguments
        path = Path(self.env.srcdir, "notebooks", f"{name}.ipynb")
        self.env.note_dependency(str(path))
        text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
        if not (found := re.search(rf"(?ms)^## {heading}\n(.*?)^## ", text)):
            raise self.error(f"{name} has no section {heading!r}.")
        return self.parse_text_to_nodes(found[1])


def show_what_pictures_say(app: Sphinx, name: str, source: list[str]) -> None:
    """Move alt text to where myst-nb looks for it, and print each explorer's read-out."""
    if not name.startswith("notebooks/"):
        return
    notebook = nbformat.reads(source[0], 4)
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if image := output.get("metadata", {}).get("image/png"):
                cell.metadata.mystnb = {"image": image}
                if output.output_type == "execute_result":
                    readout = {"text/html": html.escape(output.data["text/plain"])}
                    cell.outputs.append(nbformat.v4.new_output("display_data", readout))
    source[0] = nbformat.writes(notebook)


def setup(app: Sphinx) -> None:
    app.connect("source-read", show_what_pictures_say)
    app.add_directive("lesson-section", LessonSection)
