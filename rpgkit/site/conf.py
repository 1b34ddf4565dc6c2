"""How Sphinx builds a book that has no conf.py. One that has starts from these settings."""

project = html_title = "rpgkit"
extensions = ["myst_nb", "rpgkit.site.pages"]
exclude_patterns = ["_build", "jupyter_execute", ".*", "**/.*"]
html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "home_page_in_toc": True,
    "navbar_persistent": [],
}
html_show_copyright = False
html_sourcelink_suffix = ""
mathjax_path = "tex-svg-full.js"
myst_heading_anchors = 3
myst_update_mathjax = False
# `rpgkit check` vouches for the stored outputs, so the pages only show them.
nb_execution_mode = "off"
nb_ipywidgets_js: dict[str, object] = {}
nb_mime_priority_overrides = [("*", "application/vnd.jupyter.widget-view+json", None)]
# The start page's table of contents: each caption with its pages, as Sphinx's patterns.
contents = {"": ["**"]}
