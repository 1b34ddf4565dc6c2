"""A small table on which every target number is 12."""

from rpgkit import Game
from rpgkit.systems import dune

# Two dice for none, one, two, three and four successes.
NONE, ONE, TWO, THREE, FOUR = [13, 19], [12, 13], [2, 12], [1, 12], [1, 1]


def person(name, **fields):
    return dune.Character(**{"name": name, "skills": [6] * 5, "drives": [6] * 5} | fields)


def table(**scene):
    game = Game(
        dune,
        [
            person("Ana", assets=[("Blade", 1)], traits=["Noble"], focuses=["Duelling"]),
            person("Bo"),
            person("Xan", side="opposition", stature="notable", assets=["Sabre"]),
            person("Yul", side="opposition", stature="minor"),
        ],
    )
    for field, value in scene.items():
        game.override(field, value)
    return game


def palace(**scene):
    """Gate, Yard, Hall and Vault in a row, with Ana at the gate and Xan in the hall."""
    game = table(**scene)
    for name, before in ("Gate", []), ("Yard", ["Gate"]), ("Hall", ["Yard"]), ("Vault", ["Hall"]):
        game.play(dune.add_zone, name=name, next_to=before)
    game.play(dune.place, who="Ana", zone="Gate")
    game.play(dune.place, who="Xan", zone="Hall")
    return game


def pools(game):
    """Fresh Momentum, the players' pool, and Threat."""
    return game.scene.fresh_momentum, game.scene.momentum, game.scene.threat
