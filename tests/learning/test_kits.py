import pytest

from rpgkit import Game, Kit, RpgkitError, save_page
from rpgkit.systems import fucube


def evening(**more):
    game = Game(fucube)
    thief, watchman, *_ = fucube.SYSTEM.opponents
    guards = [watchman.changed(name=f"Guard {n}") for n in (1, 2)]
    game.prepare(fucube.SYSTEM.prepare("The door", cast=guards, notes="A trap."))
    game.prepare(fucube.SYSTEM.prepare("The roof", cast=[thief.changed(name="Wick")]))
    plan = [("The door", 40, "One guard."), ("The roof", 25, "Drop it.")]
    motives = {"Maëlle": "Pay your <debt>.", "Brannoc": "Keep her alive."}
    return Kit(game, "A night out", plan=plan, motives=motives, **more)


def test_a_players_page_holds_their_own_part_and_no_foe(tmp_path):
    kit = evening(crib=["Say what you do."], tips={"Brannoc": "Parry."}, handouts={"Note": "Come."})
    save_page(kit, tmp_path / "kit.html")
    pages = (tmp_path / "kit.html").read_text(encoding="utf-8").split("break-before:page")
    yours, maelle, brannoc, handouts = pages[1:]
    assert ">65<" in yours
    assert yours.count("Guard") == 1
    assert "Wick" in yours
    assert "Pay your &lt;debt&gt;." in maelle
    assert "Parry." not in maelle
    assert brannoc.index("Parry.") < brannoc.index("Say what you do.")
    assert "Come." in handouts
    assert not any(secret in maelle + brannoc + handouts for secret in ("Guard", "Wick", "trap"))


def test_a_misspelt_hero_is_named():
    with pytest.raises(RpgkitError, match="Branoc"):
        evening(tips={"Branoc": "Parry."})
    with pytest.raises(RpgkitError, match="Nobody"):
        Kit(Game(fucube), "A night out", plan=[], motives={"Nobody": "None."})
