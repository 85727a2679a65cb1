"""Sphinx's settings for the web edition, which `make site` builds."""

project = html_title = "Recursion, hands on"
author = "the coursework authors"
copyright = "2027, under the MIT licence"

extensions = ["myst_nb"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the tests hold the saved outputs to be current
nb_code_prompt_show = "Show the answer"
nb_code_prompt_hide = "Hide the answer"

html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "logo": {"text": "Recursion"}}
html_copy_source = False
html_static_path = ["_static"]
html_css_files = ["site.css"]
