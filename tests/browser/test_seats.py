"""A game master and three phones play a scene of each game, in Chromium."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from rpgkit import Game
from tests.browser.driving import button, new_page, open_table, serving, settle
from tests.seats.phones import table_of

PHONE = {"width": 360, "height": 700, "has_touch": True, "is_mobile": True}


class Evening:
    def __init__(self, browser, server, folder):
        self.master, self.path = new_page(browser, 1366, 768), folder / "game.jsonl"
        open_table(self.master, server)
        press(self.master, "Seats (0)")
        links = [box.input_value() for box in self.master.get_by_label("Link").all()]
        self.phones = [new_page(browser, **PHONE) for _ in links]
        for phone, link in zip(self.phones, links, strict=True):
            phone.goto(link.replace(PUBLIC, f"http://127.0.0.1:{server.port + 1}"))
            phone.locator(".offered").wait_for()
        expect(button(self.master, "Seats (3)")).to_be_visible()
        press(self.master, "Close")

    def approve(self):
        self.master.locator("[data-key=a]").wait_for()
        self.master.keyboard.press("a")
        settle(self.master)

    def propose(self, player, move, *choices):
        phone = self.phones[player]
        if not button(phone, move).is_visible():
            press(phone, "Every move")
        press(phone, move)
        for choice in choices:
            choose(phone, *choice)
        assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        press(phone, "Propose")
        self.approve()

    def answer(self, player, answer, *choices):
        phone = self.phones[player]
        expect(button(phone, "The table is waiting for you")).to_be_visible()
        for choice in choices:
            choose(phone, *choice)
        press(phone, answer)

    def master_plays(self, who, move, target):
        self.master.locator(f'[data-who="{who}"]').click()
        settle(self.master)
        press(self.master.locator(".sheet"), move)
        choose(self.master.locator(".panel"), "Target", target)
        self.master.locator(".panel .roll").click()

    def moves(self, count):
        for phone in self.phones:
            press(phone, "Journal")
            expect(phone.locator(".rolled")).to_have_count(count)
            press(phone, "Play")
        return Game.open(self.path).journal

    def close(self):
        for page in (self.master, *self.phones):
            assert not page.outside
            page.context.close()


PUBLIC = "https://table.example"


def press(scope, name):
    button(scope, name).click()
    settle(getattr(scope, "page", scope))


def choose(scope, label, value):
    control = scope.locator(f'[aria-label="{label}"]').first
    if not control.count():
        scope.get_by_role("button", name="More options").click()
    if control.evaluate("control => control.tagName") == "SELECT":
        control.select_option(label=value)
    else:
        control.get_by_label(value, exact=True).check()
    settle(getattr(scope, "page", scope))


@contextmanager
def evening(browser, folder, system):
    game, heroes = table_of(system, folder / "game.jsonl")
    with serving(folder, "play", system, "game.jsonl", "--proxy", PUBLIC) as server:
        played = Evening(browser, server, folder)
        played.server = server
        yield played, heroes, game.scene.characters[-1].name
        played.close()


def buy_a_die(phone):
    """In Threat, since the dice decide whether there is any Momentum."""
    phone.get_by_label("Paid in Threat").fill("1")
    choose(phone, "Extra dice", "1")


def test_dune_has_a_helper_who_declines_and_a_defender_who_buys_dice(browser, tmp_path):
    with evening(browser, tmp_path, "dune") as (table, heroes, foe):
        table.propose(0, "Attempt a test", ("Helpers", heroes[1]), ("Helpers", heroes[2]))
        table.answer(1, "Decline")
        table.answer(2, "I help")
        expect(table.phones[0].locator(".asked")).to_contain_text(f"{heroes[1]} does not help.")
        table.answer(0, "Roll")
        table.master_plays(foe, "Attack", heroes[1])
        buy_a_die(table.phones[1])
        table.answer(1, "Answer")
        table.approve()
        table.propose(2, "Oppose someone", ("Target", foe))
        table.answer(2, "Roll")
        attempt, blow, contest = table.moves(3)
        assert attempt.arguments["helpers"] == (heroes[2],) and contest.seat == heroes[2]
        assert (
            blow.arguments["defence"].extra_dice == 1
            and blow.line["throwers"][:3] == [heroes[1]] * 3
        )


def test_galactique_has_sealed_stances(browser, tmp_path):
    with evening(browser, tmp_path, "galactique") as (table, heroes, _):
        table.propose(2, "Use a skill")
        table.propose(0, "Exchange blows", ("Target", heroes[1]), ("Stance", "Parry"))
        for page in (table.master.locator(".requests"), table.phones[1].locator(".asked h2")):
            expect(page).not_to_contain_text("Parry")
        table.answer(1, "Answer", ("Your stance", "Attack"))
        _, fight = table.moves(2)
        assert (fight.arguments["stance"], fight.arguments["their_stance"]) == ("parry", "attack")


@pytest.mark.parametrize(
    ("system", "test", "contest", "helping"),
    [
        ("fucube", "Act", "Strike", "Helped by"),
        ("holobar", "Use a skill", "Oppose someone", None),
        ("variations", "Attempt something", "Oppose someone", None),
    ],
)
def test_three_players_and_a_foe_play_a_scene(browser, tmp_path, system, test, contest, helping):
    with evening(browser, tmp_path, system) as (table, heroes, foe):
        table.propose(0, test, *([(helping, heroes[1])] if helping else []))
        if helping:
            table.answer(1, "I help")
        table.propose(1, test)
        table.master_plays(foe, contest, heroes[2])
        table.answer(2, "Answer")
        assert [entry.seat for entry in table.moves(3)] == [heroes[0], heroes[1], ""]


def test_a_player_acts_before_the_rank_ends_and_enters_real_dice(browser, tmp_path):
    with evening(browser, tmp_path, "variations") as (table, heroes, _):
        phone = table.phones[0]
        for move in ("Start a combat", "Next rank"):
            press(table.master, move)
            press(table.master, "Apply")
        expect(button(phone, "Hold it")).to_be_visible()
        press(phone, "Attack someone")
        phone.get_by_label("I throw real dice").check()
        press(phone, "Propose")
        table.approve()
        phone.get_by_label("or type your 2d6").fill("6 6")
        phone.keyboard.press("Enter")
        _, blow = table.moves(2)
        assert (blow.seat, list(blow.faces)) == (heroes[0], [6, 6])


def test_a_killed_server_and_a_phone_cut_off_lose_nothing_and_double_nothing(browser, tmp_path):
    with evening(browser, tmp_path, "dune") as (table, heroes, foe):
        first, second, third = table.phones
        table.propose(2, "Attempt a test")
        press(third, "Notes")
        third.get_by_role("textbox", name="Your notes").fill("Half a thou")
        table.master_plays(foe, "Attack", heroes[1])
        buy_a_die(second)
        press(first, "Attempt a test")
        press(first, "Propose")
        table.server.process.kill()
        expect(second.get_by_text("Not connected")).to_be_visible()
        button(second, "Answer").click()
        again = {"port": table.server.port, "token": table.server.token}
        with serving(tmp_path, "play", "dune", "game.jsonl", "--proxy", PUBLIC, **again):
            for phone in table.phones:
                expect(phone.get_by_text("Not connected")).to_be_hidden()
                settle(phone)
            expect(third.get_by_role("textbox", name="Your notes")).to_have_value("Half a thou")
            expect(first.get_by_text("Waiting for the game master")).to_be_visible()
            table.answer(1, "Answer")
            expect(table.master.get_by_role("button", name="Approve")).to_have_count(2)
            table.approve()
            table.approve()
            test, blow, other = table.moves(3)
    assert (test.seat, blow.arguments["defence"].extra_dice, other.seat) == (
        heroes[2],
        1,
        heroes[0],
    )
