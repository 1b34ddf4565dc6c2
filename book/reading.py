"""A Sphinx extension: what helps a reader find their way."""


def setup(app):
    return {"parallel_read_safe": True}
