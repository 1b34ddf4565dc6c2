"""A cache must never hand back the words of the language that was chosen before."""

import sys

import pytest

import rpgkit
from rpgkit.rules.values.kinds import Context, Offered
from rpgkit.views.describe import describe
from rpgkit.views.drawing.text import to_text
from tests.test_contract import SYSTEMS


def everything_shown(system):
    game = rpgkit.Game(system)
    shown = [game, system.screen(), *game.scene.characters]
    shown += [game.panel(rule) for rule in system.rules.values()]
    texts = [to_text(describe(item)) for item in shown]
    for rule in system.rules.values():
        context = rule.context(game.scene)
        context = Context(game.scene, context.people, rule.starting(game.scene, {}))
        kinds = (parameter.kind for parameter in rule.parameters.values())
        texts += [str(kind.options(context)) for kind in kinds if isinstance(kind, Offered)]
    return texts


def empty_the_caches(system):
    for name, module in list(sys.modules.items()):
        if name.startswith((system.package, "rpgkit.views")):
            for value in vars(module).values():
                getattr(value, "cache_clear", lambda: None)()


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_french_after_english_is_the_same_as_french_from_the_start(system):
    empty_the_caches(system)
    everything_shown(system)
    rpgkit.set_language("fr")
    switched = everything_shown(system)
    empty_the_caches(system)
    assert switched == everything_shown(system)
