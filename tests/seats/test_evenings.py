"""What a table and its phones show over an evening, while a move waits and after it."""

import pytest

from rpgkit.systems import dune
from rpgkit.systems import galactique as g
from rpgkit.systems import variations as v
from tests.seats.phones import Phone, table_of
from tests.showing import Page

BRANN, ORIANE, MAELIS = "Brann Kessad", "Oriane Velt", "Sister Maelis"


def phones(game, *seated):
    return [Page(game.seat(name)) for name in seated]


def press_roll(game, move, **given):
    master = Page(game.panel(move, **given))
    master._act(master.part(".roll"))


@pytest.fixture
def game():
    game, _ = table_of("galactique")
    game.play(g.chart_sector, number=7)
    game.play(g.travel, world="Cysis")
    return game


def test_whoever_has_answered_sees_whom_the_table_still_waits_for(game):
    master, (oriane, maelis) = Page(game), phones(game, ORIANE, MAELIS)
    press_roll(game, g.travel, world="Lodath")
    assert not oriane.part(".waiting")
    oriane.press("I stay")
    assert oriane.text(".waiting") == (
        "The party travels to Lodath Your answer is in. Waiting for Sister Maelis"
    )
    assert "travels to Lodath Staying behind: Oriane Velt" in master.text(".requests")
    master.press("Call it off")
    assert not (game.proposals or oriane.part(".waiting") or maelis.part(".asked"))
    assert game.scene.world.name == "Cysis"


def test_the_game_master_sees_whose_phone_sleeps_and_whom_they_answer_for(game):
    awake, asleep = (game.seating.chair_of(name) for name in (BRANN, ORIANE))
    for chair in (awake, asleep):
        game.seating.sit(chair)
    game.seating.stand(asleep)
    master = Page(game)
    press_roll(game, g.travel, world="Lodath")
    assert master.find(f"Answer for {BRANN}", ".requests")
    master.press(f"Answer for {ORIANE} Away")
    assert f"You answer for {ORIANE}." in master.text(".panel")


def test_whoever_stays_behind_keeps_their_name_and_the_sheet_that_they_knew(game):
    [oriane] = phones(game, ORIANE)
    game.edit(ORIANE, "credits", 7777, secret=True)
    game.play(g.travel, world="Lodath", staying=[ORIANE])
    oriane.press("Sheet")
    assert oriane.text("h1") == ORIANE and "Haggling" in oriane.text(".body")
    assert "4000" in oriane.text(".body") and "7777" not in oriane.reply["html"]


def test_the_game_masters_panel_leaves_whoever_has_stayed_behind(game):
    master, [oriane] = Page(game), phones(game, ORIANE)
    master.press(ORIANE)
    master.press("Travel")
    master.type("World", "C · Lodath")
    master.press("Apply")
    oriane.press("I stay")
    assert game.benched and ORIANE not in master.text(".panel")


def test_a_seat_can_be_taken_back_from_someone_on_the_bench(game, serve):
    phone = Phone(serve(game).links[ORIANE])
    game.bench(ORIANE)
    master, chair = Page(game), game.seating.chair_of(ORIANE)
    key = chair.key
    master.press("Seats (1)")
    master.press("Take the seat back", f'.chair[aria-label="{ORIANE}"]')
    assert game.seating.find(key) is None
    phone.socket.close()


@pytest.mark.parametrize(
    ("who", "move", "named"),
    [(BRANN, "Draw a weapon", "Weapon: Sword"), (ORIANE, "Convalesce", f"Doctor: {MAELIS}")],
)
def test_a_request_names_what_it_is_about_even_if_that_is_the_usual(game, who, move, named):
    game.edit(ORIANE, "damage", 8)
    master, [phone] = Page(game), phones(game, who)
    phone.press(move)
    phone.press("Propose")
    assert master.text(".requests").count(named) == 1


def test_a_helper_is_told_what_the_test_is():
    game, (actor, helper, _) = table_of("dune")
    [phone] = phones(game, helper)
    game.seat(actor).propose(dune.attempt, helpers=[helper]).allow()
    assert "Skill: Battle · Drive: Duty" in phone.text(".asked")


def test_a_player_may_ask_to_buy_what_the_game_master_has_yet_to_price(game):
    master, [brann] = Page(game), phones(game, BRANN)
    brann.press("Every move")
    brann.press("Buy spare parts")
    assert not brann.part(".warning") and "real dice" not in brann.text()
    brann.press("Propose")
    assert "Give the price" in master.text(".requests") and not master.part("[data-key=a]")
    master.press("Set the terms")
    master.type("The item's price", 200)
    master.press("Approve", ".panel")
    assert game[BRANN].credits == 300 and "price: 200" in brann.text(".asked")
    brann.press("3")
    brann.press("Go ahead")
    # Each of three parts costs a hundredth of 200.
    assert (game[BRANN].credits, game.journal[-1].seat) == (300 - 6, BRANN)


def test_a_move_that_no_price_would_allow_is_still_refused_on_the_phone(game):
    [brann] = phones(game, BRANN)
    game.edit(BRANN, "credits", 0)
    brann.press("Every move")
    brann.press("Buy spare parts")
    brann.press("Propose")
    assert brann.part(".warning") and not game.proposals


def test_a_player_may_act_instead_of_letting_the_rank_end():
    game, (cinder, maud, _) = table_of("variations")
    game.play(v.start_combat)
    master, (first, second) = Page(game), phones(game, cinder, maud)
    press_roll(game, v.next_rank)
    first.press("Attack someone")
    first.press("Propose")
    assert not first.part(".asked") and "Waiting for the game master" in first.text()
    second.press("Let it go")
    assert game.scene.combat.rank == 10
    first.press("Take it back")
    assert "has not acted" in first.text(".asked")
    first.press("Act without attacking")
    first.press("Propose")
    master.press("Approve")
    assert (game.journal[-1].seat, game.scene.combat.rank) == (cinder, 10)
    master.press("Approve")
    assert game.scene.combat.rank == 4 and not game.proposals


def test_in_python_too_a_seat_may_leave_the_price_to_the_game_master(game):
    game.seat(BRANN).propose(g.buy_spares, item=game[BRANN].items[0].name).approve(price=200)
    assert (game[BRANN].credits, game.journal[-1].seat) == (300 - 2, BRANN)


def test_the_panel_of_a_voyage_opens_on_another_world(game):
    for world in game.scene.sector.worlds[:2]:
        if world != game.scene.world:
            game.play(g.travel, world=world.name)
        assert "already on" not in Page(game.panel(g.travel)).text()
