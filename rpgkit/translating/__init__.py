"""The French edition of a book, made from its English pages and its gettext catalogues."""
