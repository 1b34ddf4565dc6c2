"""A rule that a variant replaces is used at the table, or else the variant is refused."""

import ast
import sys
from inspect import ismodule
from pathlib import Path

import pytest

from rpgkit import Chance, Game, RpgkitError, rule, sure
from rpgkit.rules import Rule, Turn
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.state.running import Running
from rpgkit.systems import dune, fucube, galactique, holobar, variations
from rpgkit.systems.fucube.resolution import Answer
from rpgkit.systems.holobar.resolution import Degree, Result
from rpgkit.systems.variations.creation.prices import Price
from rpgkit.systems.variations.creation.purchases import bought
from rpgkit.testing.playing import first_scenes, samples_of

AWAY_FROM_THE_TABLE = (".chapters", ".screen", ".advice", ".tactics")
# People open these by themselves, and no move does their sum.
AIDS = {
    "fucube": "pick_difficulty reroll_advice aura_timing oracle recovery_time spell_duration",
    "dune": "pick_difficulty focuses options duel",
    "holobar": "pick_difficulty resistance_table retry_advice journey daily_distance prognosis",
    "galactique": """pick_difficulty quick_qualities quick_difficulty mixed_quality story_minutes
        meeting encounter_count encounter territory material_resistance logimec_test duel
        verbal_duel best_dice stance_mix approach_mix""",
    "variations": """pick_difficulty damage_table rank_table alteration_table manoeuvres accounts
        list_skills list_powers list_handicaps list_modifiers duel duel_summary next_point
        healing_time blind_teleport""",
}


def called_in_source(system, aids):
    """For the cases that random play seldom comes to. An aid or a summary is no caller."""
    idle = {*aids, *(name for name, r in system.rules.items() if r.summary_of)}
    for name, module in list(sys.modules.items()):
        if not name.startswith(f"{system.package}.") or name.endswith(AWAY_FROM_THE_TABLE):
            continue
        for part in ast.parse(Path(module.__file__).read_text(encoding="utf-8")).body:
            for node in ast.walk(part) if getattr(part, "name", "") not in idle else ():
                match node:
                    case ast.Name(id=word):
                        yield getattr(module, word, None)
                    case ast.Attribute(value=ast.Name(id=owner), attr=word):
                        if ismodule(home := getattr(module, owner, None)):
                            yield getattr(home, word, None)


def watching(original, called):
    def body(**given):
        called.add(original.name)
        return original(**given)

    body.__name__ = original.name
    return rule(body)


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", [fucube, dune, holobar, galactique, variations], ids=lambda g: g.SYSTEM.id
)
def test_the_table_uses_each_rule_that_can_be_replaced(game):
    stock, called = game.SYSTEM, set()
    rules = [r for r in stock.rules.values() if r.nature is not Nature.MOVE and not r.summary_of]
    ours = stock.variant("watched", replace=[watching(r, called) for r in rules])
    for sample in samples_of(stock):
        sample._replace(scene=ours.scene.model_validate(dict(sample.scene))).played()
    for scene in first_scenes(ours):
        with Running(scene, ours.package):
            ours.work_out_table(scene, scene.characters)
            if ours.catalogue:
                ours.catalogue()
    excused = AIDS[stock.id].split()
    called |= {r.name for r in called_in_source(stock, excused) if isinstance(r, Rule)}
    assert set(excused) <= stock.rules.keys()
    unused = {r.name for r in rules} - called - set(excused)
    assert not unused, "Have the move call it, give it a summary_of, or list it above."


def test_a_summary_is_replaced_only_with_its_move():
    summary = watching(holobar.study, set())
    with pytest.raises(RpgkitError, match=r"does not use study, .* study_week, spend_week\."):
        holobar.SYSTEM.variant("ours", replace=[summary, watching(holobar.study_week, set())])

    @rule
    def spend_week(scene: holobar.Scene, **given) -> Turn:
        return holobar.spend_week(scene, **given)

    assert holobar.SYSTEM.variant("ours", replace=[summary, spend_week]).rules["study"].replaces


def test_a_reroll_is_read_by_the_action_roll_of_the_variant():
    @rule
    def action(**given) -> Chance:
        return fucube.action(given["modifier"], given["scale"] + 1)

    answers = []
    for system in fucube.SYSTEM, fucube.SYSTEM.variant("ours", replace=[action]):
        game = Game(system, [fucube.Character(name="Ana", aura=1)])
        game.play(fucube.attempt, who="Ana", modifier=-1, faces=[1, 2, 3, 4, 5])
        game.play(fucube.pay_reroll, dice=[1], faces=[6])
        answers.append(game.scene.rolls[-1].answer)
    assert answers == [Answer.YES_BUT, Answer.YES]


def test_a_reroll_says_which_house_rule_it_cannot_apply():
    ours = fucube.SYSTEM.variant("ours", replace=[watching(fucube.hazard, set())])
    game = Game(ours, [fucube.Character(name="Ana", aura=1)])
    game.play(fucube.resist, who="Ana", seed=1)
    [reminder] = fucube.pay_reroll(game.scene, dice=[1]).reminders
    assert "Hazard" in reminder.text


def test_a_blow_takes_its_damage_and_its_knockback_from_the_variant():
    @rule
    def damage(**given) -> Chance[int]:
        return variations.damage(1).map(lambda _: 3)

    @rule
    def knockback(**given) -> Chance[int]:
        return sure(10 * given["rolled"])

    ours = variations.SYSTEM.variant("ours", replace=[damage, knockback])
    game = Game(ours, [variations.Character(name=name) for name in ("Ana", "Bo")])
    game.play(variations.strike, who="Ana", target="Bo", faces=[1, 1])
    game.play(variations.knock_back)
    assert game["Bo"].knocked_back == 30


def test_a_sheet_takes_the_price_of_its_powers_from_the_variant():
    @rule
    def power_price(**given) -> Price:
        return Price(100, "100")

    who = variations.Character(name="Ana", powers=[{"kind": "ranged_attack", "level": 5}])
    with variations.SYSTEM.variant("ours", replace=[power_price]).in_force():
        assert [item.price.points for item in bought(who).values()] == [100]
    assert [item.price for item in bought(who).values()] == [variations.power_price(who.powers[0])]


def test_one_rule_reads_the_d100_of_skills_characteristics_shock_and_study():
    @rule
    def percentile_roll(**given) -> Chance[Result]:
        return sure(Result(Degree.CRITICAL))

    with holobar.SYSTEM.variant("ours", replace=[percentile_roll]).in_force():
        for roll in holobar.skill_roll(5), holobar.characteristic_roll(3), holobar.shock_roll(2):
            assert roll.odds("degree")[Degree.CRITICAL] == 1
        assert holobar.study_week(3, 90).odds("learned")[True] == 1


def test_an_explosion_takes_its_level_from_the_variant():
    @rule
    def explosion_level(**given) -> int:
        return 1

    bomb = {"name": "Bomb", "kind": "aggravated_ranged_attack", "level": 9}
    ana = variations.Character(name="Ana", powers=[bomb | {"modifiers": [{"kind": "explosion"}]}])
    ours = variations.SYSTEM.variant("ours", replace=[explosion_level])
    game = Game(ours, [ana, variations.Character(name="Bo")])
    targets = [{"name": "Bo", "metres": 2}]
    before = game["Bo"]
    game.play(variations.strike_many, who="Ana", power="Bomb", targets=targets)
    game.play(variations.resolve_due, faces=[1, 1])
    assert game["Bo"] != before  # Level 1 throws no die, where level 7 would ask for two more.
