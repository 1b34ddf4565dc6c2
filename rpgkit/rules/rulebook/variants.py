"""A variant is a small object over its baseline, which it leaves alone."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from rpgkit.errors import RpgkitError, shown, unknown
from rpgkit.rules.calling.definitions import Rule
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.results.sheets import Field, Group
from rpgkit.rules.results.turns import Invitation
from rpgkit.rules.rulebook.chapters import Chapter, Section
from rpgkit.rules.state.scenes import Scene
from rpgkit.rules.state.settings import SceneWithSettings, house_rules
from rpgkit.rules.values.kinds import Person
from rpgkit.rules.values.records import REQUIRED, Record, fields_of, plain

Rules = Sequence[Rule[..., Any]]
_MOVES_NAMED = ("opening", "closing", "session")


class Edition(NamedTuple):
    """How a System departs from its `base`. With no code, its `settings` are all there is to it.

    A saved game whose code is not loaded has an edition that `lacks_code`, and can only be read.
    """

    base: Any
    settings: Mapping[str, int]
    has_code: bool = False
    lacks_code: bool = False


def as_list(rules: Any) -> Rules:
    """One rule may be given without its brackets."""
    return [rules] if callable(rules) else list(rules)


def parts_of(base: Any, replace: Rules, add: Rules, given: Mapping[str, Any]) -> dict[str, Any]:
    """The fields in which a variant's System differs from its base's."""
    for rule in (*replace, *add):
        if not isinstance(rule, Rule):
            raise RpgkitError("{value} is not a rule. Put @rule above it.", value=shown(rule))
    if strays := [rule.name for rule in replace if rule.name not in base.rules]:
        problem = unknown(strays[0], base.rules)
        raise RpgkitError(
            "A replacement has the name of the rule that it replaces. {problem}", problem=problem
        )
    if taken := [rule.name for rule in add if rule.name in base.rules]:
        raise RpgkitError(
            "There is a rule named {name} already. Replace it, or rename yours.", name=taken[0]
        )
    settings = [setting.name for setting in (*base.adjustable, *given.get("adjustable", ()))]
    for names in (settings, [rule.name for rule in (*replace, *add)]):
        if twice := [name for name in names if names.count(name) > 1]:
            raise RpgkitError("This variant would have two things named {name}.", name=twice[0])
    _refuse_summaries(base, replace)
    ours = {rule.name: rule.in_place_of(base.rules[rule.name]) for rule in replace}
    character = _extending(base.character, given.get("character", base.character))
    scene = _scene(
        base, _extending(base.scene, given.get("scene", base.scene)), ours, replace, given
    )
    parts = {
        "chapters": [
            *with_rules(base.chapters, lambda rule: ours.get(rule.name, rule)),
            *([Chapter("House rules", Section("Added rules", *add))] if add else []),
        ],
        "scene": scene,
        "adjustable": [*base.adjustable, *given.get("adjustable", ())],
        "sheet": _with_new_fields(base.sheet, base.character, character),
        "board": _with_new_fields(base.board, base.scene, scene),
        **{name: ours.get(m.name, m) for name in _MOVES_NAMED if (m := getattr(base, name))},
        **_offering(base, [rule for rule in add if rule.nature is Nature.MOVE]),
    }
    if character is not base.character:
        for cast in ("ready_made", "opponents"):
            parts[cast] = [character.model_validate(dict(who)) for who in getattr(base, cast)]
    return parts | {k: v for k, v in given.items() if k not in ("scene", "adjustable")}


def _refuse_summaries(base: Any, replace: Rules) -> None:
    """No move calls a summary, unless the variant has rewritten the move too."""
    moves = {rule.name for rule in replace if base.rules[rule.name].nature is Nature.MOVE}
    for rule in replace:
        if (others := base.rules[rule.name].summary_of) and moves.isdisjoint(others):
            raise RpgkitError(
                "The table does not use {rule}, which only sums up other rules. "
                "Replace one of these instead: {names}.",
                rule=rule.name,
                names=", ".join(others),
            )


def with_rules(chapters: Sequence[Chapter], swap: Callable[[Any], Rule[..., Any]]) -> list[Chapter]:
    return [
        Chapter(
            chapter.title,
            *(
                Section(s.title, *map(swap, s.rules), note=s.note, gm_call=s.gm_call)
                for s in chapter.sections
            ),
        )
        for chapter in chapters
    ]


def in_edition(system: Any, scene: Scene) -> Scene:
    """A scene of the base, as the variant would have it."""
    settings = {"house_rules": house_rules(system.edition.settings.items())}
    kept: Scene = system.scene.model_validate(
        plain(scene) | (settings if system.adjustable else {})
    )
    return kept


def _extending(stock: type[Record], ours: Any) -> Any:
    """The stock game's rules and files must go on working with it."""
    known = fields_of(stock)
    if not (
        isinstance(ours, type)
        and issubclass(ours, Record)
        and known.keys() <= fields_of(ours).keys()
    ):
        raise RpgkitError(
            "{value} must be a subclass of the game's {kind}.",
            value=shown(ours),
            kind=stock.__name__,
        )
    for name, field in fields_of(ours).items():
        if name not in known and field.default is REQUIRED:
            raise RpgkitError(
                "The new field {name} needs a default, for the sheets that lack it.", name=name
            )
    return ours


def _scene(
    base: Any, scene: type[Scene], ours: Mapping[str, Any], written: Rules, given: Mapping[str, Any]
) -> type[Scene]:
    """Its class says what is replaced, so any step from it plays the variant's rules."""
    if given.get("adjustable") and not issubclass(scene, SceneWithSettings):
        scene = type(scene.__name__, (scene, SceneWithSettings), {"__module__": scene.__module__})
    if not ours and scene.replaced == base.scene.replaced:
        return scene
    earlier = [*(old for old, _ in base.scene.replaced), *base.rules.values(), *written]
    inherited = dict(base.scene.replaced)
    pairs = {old.origin: ours.get(old.name) or inherited.get(old) for old in earlier}
    replaced = tuple((old, new) for old, new in pairs.items() if new)
    return type(scene.__name__, (scene,), {"replaced": replaced, "__module__": scene.__module__})


def _with_new_fields(
    groups: Sequence[Group], stock: type[Record], ours: type[Record]
) -> list[Group]:
    """A variant of a variant adds to the group that the first one began."""
    new = [n for n, f in fields_of(ours).items() if n not in fields_of(stock) and not f.unlisted]
    items = [*(i for g in groups if g.title == "House rules" for i in g.items), *map(Field, new)]
    others = [group for group in groups if group.title != "House rules"]
    return [*others, Group("House rules", *items)] if items else others


def _offering(base: Any, moves: Rules) -> dict[str, Any]:
    """An added move stands on the sheet of whoever makes it, or else on the scene's card."""

    def is_someones(move: Rule[..., Any]) -> bool:
        return "who" in move.parameters and isinstance(move.parameters["who"].kind, Person)

    def actions(scene: Any, who: Any) -> list[Invitation]:
        return [*base.actions(scene, who), *(m.invite(who=who) for m in moves if is_someones(m))]

    def scene_actions(scene: Any) -> list[Invitation]:
        others = (move for move in moves if not (is_someones(move) or move.follows_on))
        return [*base.scene_actions(scene), *(move.invite() for move in others)]

    def prompts(scene: Any) -> list[Invitation]:
        following = [(m, m.parameters[m.follow_up].kind) for m in moves if m.follow_up]
        return [
            *base.prompts(scene),
            *(m.invite() for m, kind in following if kind.options(m.context(scene))),
        ]

    offers = {"actions": actions, "scene_actions": scene_actions, "prompts": prompts}
    return {name: offer for name, offer in offers.items() if moves and getattr(base, name)}
