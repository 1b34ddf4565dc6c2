"""What is written is read back, and a hand-written file keeps its layout."""

import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpgkit import RpgkitError, load, save
from rpgkit.play.storage import merging
from rpgkit.play.storage.characters import read_character, write_character
from rpgkit.play.storage.documents import read_document, write_document
from rpgkit.systems import dune, galactique
from rpgkit.systems.dune.character import Asset
from tests.messages import SYSTEMS
from tests.play import layouts

DUNE = 'format = 1\nsystem = "dune"\nname = "Ada"\n'
RIM = galactique.sector(3)
RIM = RIM.changed(worlds=RIM.worlds[:3], suns=RIM.suns[:3])


def survives(random, record, header, read, write):
    # `write` has no fallback: where the layout cannot be kept, it raises.
    typist = layouts.Typist(random)
    data = typist.file(record, {"format": 1, **header}).encode()
    assert read(data) == record
    owners = typist.owners
    for _ in range(2):
        record = layouts.edited(random, record)
        data = write(record, data)
        assert read(data) == record
        assert tomllib.loads(data.decode())["format"] == 1
        owners = {name: owner for name, owner in owners.items() if layouts.stands(record, owner)}
        assert [name for name in owners if data.count(name.encode()) != 1] == []


@settings(max_examples=150)
@given(st.randoms(use_true_random=True))
def test_a_character_in_any_layout_takes_any_edit(random):
    system = random.choice(SYSTEMS)
    who = layouts.edited(random, random.choice([*system.ready_made, *system.opponents]))
    survives(random, who, {"system": system.id}, read_character, write_character)


@settings(max_examples=40)
@given(st.randoms(use_true_random=True))
def test_a_scene_in_any_layout_takes_any_edit(random):
    system = random.choice(SYSTEMS)
    pieces = {"sector": RIM} if "sector" in system.pieces else {}
    scene = system.prepare("Yard", cast=random.sample(system.ready_made, 2), **pieces)
    header = {"system": system.id, "document": "scene"}
    survives(random, scene, header, lambda data: read_document(data, type(scene)), write_document)


@settings(max_examples=40)
@given(st.randoms(use_true_random=True))
def test_a_sector_in_any_layout_takes_any_edit(random):
    header = {"system": "galactique", "document": "sector"}
    survives(random, RIM, header, lambda data: read_document(data, type(RIM)), write_document)


ROWS = 'focuses = [\n  "A", "B",  # tutor\n  # war\n  "C",\n]\n'
A, B = '\n# mine\n[[assets]]  # old\nname = "A"\n', "\n[[assets]]\nname = 'B'  # gift\n"
SKILLS = "\n# Agreed last week\n[skills]\nmove = 5\n"


@pytest.mark.parametrize(
    ("typed", "changes", "saved"),
    [
        ("harm=1  # ouch", {"harm": 2}, "harm=2  # ouch\n"),
        ("", {"harm": 2}, "harm = 2\n"),
        (SKILLS, {"harm": 2}, "harm = 2\n" + SKILLS),
        (ROWS, {"focuses": [*"ABCD"]}, ROWS.replace("]", '  "D",\n]')),
        (ROWS, {"focuses": [*"AC"]}, ROWS.replace(' "B",', "")),
        (ROWS, {"focuses": [*"AB"]}, 'focuses = [\n  "A", "B",  # tutor\n]\n'),
        (ROWS, {"focuses": [*"CB"]}, 'focuses = [\n  # war\n  "C",\n  "B",  # tutor\n]\n'),
        (ROWS, {"focuses": [*"ABZ"]}, ROWS.replace("C", "Z")),
        ("focuses = [ 'A' ]\n", {"focuses": [*"AB"]}, "focuses = [ 'A', \"B\" ]\n"),
        (A + B + SKILLS, {"assets": ["A"]}, A + SKILLS),
        (A + B + SKILLS, {"assets": ["B"]}, B + SKILLS),
        (A + SKILLS + B, {"assets": ["B", "A"]}, B + SKILLS + A),
        (A + B + SKILLS, {"assets": []}, "assets = []\n" + SKILLS),
        (B + "# to do\n", {"assets": []}, "assets = []\n# to do\n"),
    ],
    ids=range(14),
)
def test_a_save_touches_only_what_changed(typed, changes, saved):
    old = (DUNE + typed).encode()
    assert write_character(read_character(old).changed(**changes), old).decode() == DUNE + saved


@pytest.mark.parametrize(
    "typed",
    [
        '[[assets]]\nname = "Knife"  # sharp',
        '[assets]  # sharp\nname = "Knife"',
        'assets.name = "Knife"  # sharp',
        'assets = "Knife"  # sharp',
        'assets = [["Knife",  # sharp\n 1]]',
    ],
)
def test_a_list_typed_in_short_can_be_edited_and_grow(typed):
    old = (DUNE + typed).encode()
    who = read_character(old)
    who = who.changed(assets=[who.assets[0].changed(quality=2), "Rope"])
    assert read_character(data := write_character(who, old)) == who
    assert b"# sharp" in data


@pytest.mark.parametrize("spoilt", ["[[", DUNE], ids=["unreadable", "other values"])
def test_a_layout_that_cannot_be_kept_is_kept_beside(tmp_path, monkeypatch, spoilt):
    monkeypatch.setattr(merging, "edited", lambda text, change: spoilt)
    (path := tmp_path / "ada.toml").write_text(DUNE + "# Mine\n")
    (tmp_path / "ada.toml.old-1").write_text("Earlier")
    with pytest.warns(UserWarning, match=r"ada\.toml\.old-2"):
        save(hurt := load(path).changed(harm=1), path)
    assert load(path) == hurt
    assert (tmp_path / "ada.toml.old-1").read_text() == "Earlier"
    assert (tmp_path / "ada.toml.old-2").read_text() == DUNE + "# Mine\n"


def test_what_would_not_read_back_replaces_nothing(tmp_path):
    (path := tmp_path / "ada.toml").write_text(DUNE)
    with pytest.raises(RpgkitError, match="would not read back"):
        save(load(path).model_copy(update={"harm": -5}), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], DUNE)


class Talented(dune.Character):
    talents: tuple[str, ...] = ()


class Cursed(Asset):
    curse: str = ""


@pytest.mark.parametrize(
    "record",
    [
        Talented(name="Tal", talents=["Bold"]),
        dune.SYSTEM.prepare("Yard", cast=[Talented(name="Tal", talents=["Bold"])]),
        dune.Character(name="Ada", assets=[Cursed(name="Ring", curse="Greed")]),
    ],
    ids=["character", "cast", "entry"],
)
def test_a_subclass_is_refused_rather_than_saved_without_its_fields(tmp_path, record):
    with pytest.raises(RpgkitError, match=r"(Talented|Cursed) is not one of a system's own"):
        save(record, tmp_path / "a.toml")
    assert not list(tmp_path.iterdir())
