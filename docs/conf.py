"""Sphinx's settings for the web edition, which `make site` builds."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent / "_extensions"))

project = html_title = "Recursion, hands on"
author = "the coursework authors"
copyright = "2027, under the MIT licence"

extensions = ["myst_nb", "site_search"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the tests hold the saved outputs to be current
nb_code_prompt_show = "Show the worked answer"
nb_code_prompt_hide = "Hide the worked answer"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "logo": {"text": "Recursion"},
    # Otherwise the parent theme adds a header, with a second search box and hidden menu buttons
    # that take the handlers of the visible ones.
    "navbar_persistent": [],
}
html_copy_source = False
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_js_files = ["menu.js"]
