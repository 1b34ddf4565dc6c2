"""The games of the book, and the order of its pages."""

from rpgkit.rules import find_system

GAMES = ["fucube", "dune", "holobar", "galactique", "variations"]
CONTENTS = {
    "Learn": ["course/*", "dice", "recipes", "five-games"],
    **{find_system(game).title: [f"{game}/*"] for game in GAMES},
    "For authors": ["authors/*"],
    "Reference": ["reference/*", "reference/generated/*"],
}
