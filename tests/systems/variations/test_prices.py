"""Every priced example of the rulebook, built as a character."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rpgkit
from rpgkit import RpgkitError, load, save
from rpgkit.systems import variations as v
from rpgkit.systems.variations.lists.catalogue import ModifierKind, PowerKind
from tests.showing import text
from tests.systems.playing import refused
from tests.systems.variations.tables import armed, hero, power, table

IMPERCEPTIBLE_AT_TWO = {"kind": "imperceptible", "price": 2}


def spent(who):
    assert who.advice() == []
    return v.balance(who).spent


def framed(kind, reserve, *powers, modifiers=()):
    framework = {"name": "F", "kind": kind, "reserve": reserve, "modifiers": modifiers}
    return armed(*(p | {"framework": "F"} for p in powers), frameworks=[framework])


def fire(flight, fortified, reinforced):
    defence = power("defence", fortified, reinforced=reinforced)
    return power("flight", flight), power("ranged_attack", 9), defence


def rays(aggravated, normal, blinding, *modifiers):
    attacks = power("aggravated_ranged_attack", aggravated), power("ranged_attack", normal)
    return *attacks, power("blindness", blinding, *modifiers)


@pytest.mark.parametrize(
    ("scores", "price"),
    [({"celerity": 6}, 12), ({"dexterity": 3}, 2), ({"social": 1}, -1), ({"vitality": 1}, -3)],
)
def test_characteristics(scores, price):
    assert spent(hero(characteristics=scores)) == price


def test_the_human_maximum():
    assert spent(hero(characteristics={"strength": 6}, human_maximum=True)) == 6
    assert spent(armed(power("running", 4), power("swimming", 2), human_maximum=True)) == 6 + 3


def test_usage_pays_for_every_third_skill():
    six = ["Persuasion", "Filature", "Soins", "Baratin", "Tactique", "Effraction"]
    assert spent(hero(usages=six)) == 2
    assert spent(hero(usages=six[2:5], skills=[*six[:2], six[5]])) == 4
    assert spent(hero(skills=six)) == 6


@pytest.mark.parametrize(
    ("skill", "price"),
    [
        (("stealth", 4), 4),
        (("basic_language", 1, "English"), 1),
        (("fluent_language", 1, "Breton"), 2),
        (("ranks", 2, "mountains"), 4),
        (("general_ranks", 2), 8),
        (("gift", 3, "a nose for lies"), 3),
        ("Richesse", 4),
        ("Combat rapide", 2),
        (("blind_jump", 2), 3),
    ],
)
def test_skills(skill, price):
    assert spent(hero(skills=[skill])) == price


def test_martial_arts():
    arts = [("Boxing", ["strike"]), ("Judo", ["throw"])]
    assert spent(hero(martial_arts=arts)) == 2 + 1
    arts[0] = {"name": "Boxing", "manoeuvres": ["strike"], "extra_levels": 2}
    assert spent(hero(martial_arts=arts, power_level="stellar")) == 4 + 2 + 1


@pytest.mark.parametrize(
    ("entry", "price"),
    [
        (power("clinging", 2), 1),
        (power("clinging", 3), 2),
        (power("two_way_drain", 3), 9),
        (power("two_way_boost", 3), 3),
        (power("invisibility", 5, "one_sense_only"), 9),
        (power("full_adaptation"), 19),
        (power("summoning", 6), 11),
        (power("aggravated_melee_attack", 5), 7),
        (power("melee_attack", 5, "no_strength_bonus"), 2),
        (power("defence", 4, reinforced=4), 8),
        (power("defence", 6, reinforced=10), 16),
        (power("characteristic", 2, "no_abilities", subject="celerity"), 3),
        (power("skill", 2, subject="general_ranks"), 8),
        (power("tunnelling", 4), 8),
        (power("teleportation", 6), 6),
        (power("time_travel", 1, "any_destination", allowed=True), 14),
        (power("supersonic", 1), 3),
        (power("paralysis", 5), 10),
        (power("telekinesis", 4, "fine_control"), 8),
        (power("natural_sense", 1, ("microscopic", 4)), 4),
        (power("spatial_awareness"), 6),
        (power("ranged_attack", 2, "independent", "uncontrolled"), 1),
        (power("ranged_attack", 5, ("autofire", 2), ("adjustable", 3)), 5 + 6 + 7),
        (power("ranged_attack", 9, "unreliable_8", "jams"), 4),
        (power("aggravated_ranged_attack", 10, "Perforant", "Zone", "Aléatoire 7"), 18),
    ],
)
def test_powers(entry, price):
    assert spent(armed(entry)) == v.power_price(entry).points == price


def test_complete_adaptation_is_the_sum_of_its_parts():
    parts = "space_adaptation ageless pressure_adaptation heat_adaptation cold_adaptation"
    assert spent(armed(*f"{parts} sleepless foodless disease_adaptation".split())) == 19


RAIN = [{"kind": "custom", "price": -2, "note": "not in the rain"}, "variable_look"]
PISTOL = ["loose_obvious_focus", "charges_12", IMPERCEPTIBLE_AT_TWO]


@pytest.mark.parametrize(
    ("kind", "reserve", "powers", "modifiers", "lines"),
    [
        ("synergy", 9, fire(9, 4, 5), (), [9, 3, 3, 3]),
        ("synergy", 9, fire(6, 3, 4), (), [9, 2, 3, 2]),
        ("synergy", 9, fire(6, 3, 4), RAIN, [8, 2, 3, 2]),
        ("synergy", 15, [power("ranged_attack", 12, "piercing", "independent")], (), [15, 2]),
        ("alternative", 12, rays(8, 12, 6), (), [12, 1, 1, 1]),
        ("alternative", 20, rays(12, 20, 10), (), [20, 2, 2, 2]),
        ("alternative", 18, rays(12, 12, 8), (), [18, 2, 1, 2]),
        ("alternative", 18, rays(12, 12, 8, "sense_group"), PISTOL, [15, 1, 1, 1]),
        ("alternative", 16, [power("ranged_attack", 13, "piercing", "independent")], (), [16, 1]),
    ],
    ids=["18", "16", "15", "17", "15", "26", "23", "18", "17"],
)
def test_synergies_and_alternatives(kind, reserve, powers, modifiers, lines):
    for stated in (reserve, 0):
        who = framed(kind, stated, *powers, modifiers=modifiers)
        assert v.accounts(who).column("Points") == lines
        assert spent(who) == sum(lines)


def test_the_accounts_show_their_arithmetic():
    report = v.accounts(framed("synergy", 9, *fire(6, 3, 4), modifiers=RAIN))
    assert report.column("Arithmetic")[:2] == ["9 − 2 + 1 = 8", "(6 − 2 + 1) / 3 → 2"]
    assert "(reserve 10), not in the rain (−2)" in report.column("Line")[0]


def test_the_potential():
    game = table(framed("potential", 10))
    assert spent(game["Ada"]) == 12
    assert (v.potential_draw(10, 2), v.potential_draw(10, 3)) == ((10, 2, 0), (8, 3, 1))
    refused(game, "holds only 10", v.draw_on_potential, who="Ada", framework="F", points=11)
    game.play(v.draw_on_potential, who="Ada", framework="F", points=3)
    assert spent(game["Ada"]) == 8


def test_the_conception():
    attack = power("ranged_attack", 12, "no_knockback", "unreliable_8", "tiring")
    defence = power("defence", 4, "resilient", "unreliable_8", "tiring", reinforced=5)
    assert [v.power_price(p).points for p in (attack, defence)] == [6, 6]
    assert spent(framed("conception", 12, attack, defence)) == 24
    assert spent(framed("conception", 12, modifiers=["mastered", "narrow"])) == 26
    assert "only 12" in framed("conception", 12, attack | {"level": 14}).advice()[0]
    assert "13 points together" in framed("conception", 12, attack, power("flight", 7)).advice()[0]


def test_the_dearest_linked_power_gets_no_discount():
    assert spent(armed(power("flight", 5, "linked"), power("defence", 8, "linked"))) == 3 + 8


def test_every_sample_handicap():
    printed = [3, 1, 4, 3, 3, 4, 3, 3, 2, 4, 4, 3, 2, 3, 3, 2, 5, 3, 3, 1, 3, 1, 3, 2, 3, 3, 3]
    printed += [2, 1, 0, 2, 5]
    for kind, points in zip(v.list_handicaps().column("Handicap"), printed, strict=True):
        game = table(hero())
        game.play(v.add_handicap, who="Ada", handicap=kind)
        assert v.balance(game["Ada"]).from_handicaps == points, kind


def test_handicaps_are_capped_by_power_level():
    handicaps = [(name, "overwhelming", "constant") for name in "AB"]
    who = v.Character(name="Ada", power_level="average", handicaps=handicaps)
    assert v.balance(who).available == 10
    assert "only 5 count" in who.advice()[0]


@pytest.mark.parametrize(
    ("who", "reason"),
    [
        (armed(power("flight", 20), experience=0), "costs 20 points, and only 15"),
        (armed(power("intangibility", 9)), "cannot pass 8"),
        (armed(power("invisibility", 6, ("one_sense_only", 3))), "Only 2 of its levels"),
        (
            framed("alternative", 0, *(power(k, 5, active=True) for k in ("flight", "defence"))),
            "at a time",
        ),
        (armed(power("swinging", 3)), "cannot pass 20 m"),
        (armed(power("time_travel")), "permission"),
        (armed(power("flight", 5, "ductile")), "belongs to other powers"),
        (armed(power("flight", 5, "physical")), "needs a psychic force"),
        (armed(power("flight", 5, "always_on")), "needs a permanent power"),
        (armed(power("defence", 5, "permanent", "always_on")), "other than Defence"),
        (armed(power("characteristic", 5, "switched", "concentration")), "cannot go with"),
        (armed(power("flight", 5, "unreliable_8", "unreliable_7")), "cannot go with"),
        (armed(power("flight", 5, "jams")), "needs a modifier such as"),
        (armed(power("flight", 7, "exhausting")), "at least 8"),
        (armed(power("flight", 8, "crushing")), "at least 9"),
        (armed(power("ranged_attack", 5, "charges_2", "term_1_turn")), "a power that lasts"),
        (armed(power("flight", 5, "linked")), "No other power"),
        (armed(power("flight", 5, "skill_roll")), "Control skill"),
        (armed(power("flight", 5, framework="Gone")), "Gone is not a framework"),
        (armed(power("blindness", 5, subject="strength")), "cannot be about Strength"),
        (framed("synergy", 8, power("flight", 9, "tiring")), "worth 9 points before"),
        (framed("synergy", 0, power("flight", 3)), "Under 4 points"),
        (framed("synergy", 0, power("defence", 5), power("defence", 6)), "only once"),
        (framed("alternative", 0, power("leaping", 5)), "cannot go in"),
        (framed("synergy", 0, power("growth", 3)), "permission"),
        (framed("synergy", 9, power("flight", 9), modifiers=["lethal_field"]), "rolls to hit"),
        (framed("synergy", 9, modifiers=["mastered"]), "for a Conception"),
        (framed("potential", 9, modifiers=["tiring"]), "no modifiers"),
        (hero(skills=["lore"]), "speciality"),
        (hero(skills=["combat"]), "weapon group"),
        (hero(skills=["stealth", "stealth"]), "twice"),
        (hero(usages=["dodge"]), "no roll"),
        (hero(martial_arts=[("Judo", ["throw"], "", 1)]), "superheroic"),
    ],
)
def test_an_illegal_build_is_kept_and_flagged(who, reason, tmp_path):
    save(who, tmp_path / "ada.toml")
    assert load(tmp_path / "ada.toml") == who
    (advice,) = who.advice()
    assert reason in advice and advice in text(who)


def test_permission_lifts_what_the_game_master_may_allow():
    assert spent(framed("synergy", 0, power("growth", 3, allowed=True))) == 6 + 2


@pytest.mark.parametrize(("typed", "near"), [("flihgt", "flight"), ("Cécitée", "Cécité")])
def test_an_unknown_power_gets_the_nearest_names(typed, near):
    with pytest.raises(RpgkitError, match=f"Did you mean {near}"):
        armed(power(typed))


def test_menus_offer_only_what_fits():
    game = table(armed(power("flight", 6), power("leaping", 6)))
    refused(game, "not known", v.add_modifier, who="Ada", power="flight", modifier="piercing")
    game.play(v.add_modifier, who="Ada", power="flight", modifier="unreliable_8")
    refused(game, "not known", v.add_modifier, who="Ada", power="flight", modifier="unreliable_7")
    game.play(v.add_framework, who="Ada", framework="Air")
    refused(game, "not known", v.frame_power, who="Ada", power="leaping", framework="Air")
    game.play(v.frame_power, who="Ada", power="flight", framework="Air")
    assert spent(game["Ada"]) == 6 + 1 + 6


def test_every_modifier_fits_something():
    offered = {m for kind in PowerKind for m in v.list_modifiers(kind).column(0)}
    second = "lent_to_more lent_and_kept lent_at_range jams burns_out fixed_focus bulky_focus"
    second += " term_1_action term_1_turn term_1_minute recoverable custom"
    conception = "chosen_by_the_master slow_to_reshape special_conditions narrow mastered free"
    assert set(ModifierKind) - offered == {"switchable", *second.split(), *conception.split()}


any_power = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(PowerKind),
        "level": st.sampled_from([0, 1, 2, 5, 13, 1000]),
        "modifiers": st.lists(st.sampled_from(ModifierKind), max_size=4),
        "framework": st.sampled_from(["", "F"]),
        "active": st.booleans(),
    }
)


@given(st.lists(any_power, max_size=5), st.sampled_from(["synergy", "alternative", "potential"]))
def test_any_build_prices_and_shows_in_both_languages(powers, kind):
    who = armed(*powers, frameworks=[("F", kind, 10)])
    points = v.accounts(who).column("Points")
    assert min(points) >= 1 and sum(points) == v.balance(who).spent
    for language in ("fr", "en"):
        rpgkit.set_language(language)
        shown = " ".join(text(who).split())
        assert all(" ".join(advice.split()) in shown for advice in who.advice())


def test_ready_made_characters_spend_their_whole_level():
    totals = [v.balance(who).spent for who in v.SYSTEM.ready_made]
    assert totals == [30, 30, 10, 60, 90]


def test_a_linguist_learns_the_basics_of_a_language_for_nothing():
    tongues = [("basic_language", 1, "Welsh"), ("fluent_language", 1, "Breton")]
    assert v.accounts(hero(skills=["linguist", *tongues])).column("Points") == [2, 0, 2]


@pytest.mark.parametrize(("score", "levels"), [(2, [4]), (3, [3]), (5, [1]), (2, [2, 2])])
def test_a_characteristic_bought_as_a_power_pays_the_human_maximum(score, levels):
    powers = [power("characteristic", level, subject="strength") for level in levels]
    assert spent(armed(*powers, characteristics={"strength": score}, human_maximum=True)) == 6


def test_reshaping_never_changes_the_price_of_a_conception():
    game = table(framed("conception", 0, power("flight", 12)))
    game.play(v.reshape, who="Ada", framework="F", powers=[power("flight", 14)])
    assert v.balance(game["Ada"]).spent == 24
    assert "only 12" in game["Ada"].advice()[0]
