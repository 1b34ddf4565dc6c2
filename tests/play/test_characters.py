import errno
import os
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import RpgkitError, load, save
from rpgkit.play.storage.characters import read_character, write_character
from rpgkit.systems import fucube, holobar

TYPED = """\
# Our shaman
format = 1
system = "holobar"
name = "Mbáwira"  # She who listens
calling = "shaman"
hit_points = 7  # The leopard

[characteristics]
power = 16  # Bought in spring

[[skills]]
# Learnt from her aunt
name = "Rêve"
value = 45

[[skills]]
name = "Pistage"
value = 30  # Rusty
"""
MBAWIRA = holobar.Character(
    name="Mbáwira",
    calling="shaman",
    hit_points=7,
    characteristics={"power": 16},
    skills=[("Rêve", 45), ("Pistage", 30)],
)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "hero.toml"
    path.write_text(TYPED, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "data",
    [
        TYPED.encode(),
        TYPED.encode("utf-8-sig"),
        TYPED.encode("utf-16"),
        TYPED.replace("\n", "\r\n").encode("cp1252"),
        unicodedata.normalize("NFD", TYPED).encode(),
        TYPED.replace('"shaman"', '" CHAMANE "').replace("holobar", "Holobar").encode(),
        TYPED.replace("hit_points", '"Hit Points"').replace("format", "Format").encode(),
        TYPED.replace("hit_points", '"Points de vie"').replace("power", "POU").encode(),
        TYPED.replace("45", '"45 %"').replace("= 30", "= 30.0").encode(),
        TYPED.replace(" = ", "\xa0= ").replace("\n", "\r").encode(),
        TYPED.replace("characteristics", "caractéristiques").replace("= 1\n", '= "1"\n').encode(),
    ],
    ids=range(11),
)
def test_a_file_as_people_save_it_reads_the_same(data):
    assert read_character(data) == MBAWIRA
    assert read_character(write_character(MBAWIRA.changed(hit_points=2), data)).hit_points == 2


def test_saving_keeps_comments(path):
    skills = [("Rêve", 50), ("Pistage", 30), ("Nage", 25)]
    changed = load(path).changed(hit_points=-3, characteristics={"power": 17}, skills=skills)
    save(changed, path)
    written = path.read_text(encoding="utf-8")
    assert [line.partition("#")[2] for line in TYPED.splitlines() if "#" in line] == [
        line.partition("#")[2] for line in written.splitlines() if "#" in line
    ]
    assert load(path) == changed


def test_removing_an_entry_keeps_the_comments_of_the_others(path):
    save(load(path).changed(skills=[("Pistage", 30)]), path)
    assert "# Rusty" in path.read_text(encoding="utf-8")
    assert [skill.name for skill in load(path).skills] == ["Pistage"]


def test_a_default_that_follows_other_fields_is_pinned_when_they_change(path):
    # The file leaves magic points to follow power. Raising power must not refill them.
    changed = load(path).changed(characteristics={"power": 18})
    save(changed, path)
    assert load(path).magic_points == 16


def test_wounds_survive_two_round_trips(tmp_path):
    wounded = MBAWIRA.changed(hit_points=-3, magic_points=18)
    for _ in range(2):
        save(wounded, tmp_path / "hero.toml")
        wounded = load(tmp_path / "hero.toml")
    assert (wounded.hit_points, wounded.magic_points) == (-3, 18)


def test_a_name_survives_the_c_locale(path):
    code = "import rpgkit, sys; rpgkit.save(rpgkit.load(sys.argv[1]), sys.argv[1] + '2')"
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", code, path], env=os.environ | plain, check=True)
    assert load(f"{path}2").name == "Mbáwira"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hit_points", "hit_pionts", "'hit_pionts' is not known. Did you mean hit_points"),
        ("value = 30", "valeu = 30", "skills: item 2: 'valeu'.*Did you mean value"),
        ("power = 16", "power = true", "characteristics: power: expected a whole number"),
        ("format = 1", "format = 2", "format 2.*Upgrade"),
        ("format = 1", "", "format = 1"),
        ('"holobar"', '"os.system"', "system.*not known"),
        ('"Mbáwira"', "Mbawira", "not valid TOML.*line 4"),
        ('calling = "shaman"', 'Name = "Twin"', "stands twice"),
        ("# Our shaman", "#" * 300_000, "too large"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_and_never_written_over(path, old, new, message):
    data = TYPED.replace(old, new).encode()
    path.write_bytes(data)
    for attempt in (lambda: load(path), lambda: save(MBAWIRA, path)):
        with pytest.raises(RpgkitError, match=rf"hero\.toml: .*{message}"):
            attempt()
    assert path.read_bytes() == data


@pytest.mark.parametrize(("code", "message"), [(errno.ENOSPC, "full"), (errno.EROFS, "read-only")])
def test_a_failed_save_leaves_the_old_file(path, monkeypatch, code, message):
    def fail(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(RpgkitError, match=message):
        save(MBAWIRA.changed(hit_points=1), path)
    assert list(path.parent.iterdir()) == [path]
    assert load(path) == MBAWIRA


def test_a_character_who_breaks_the_creation_rules_is_kept(tmp_path):
    save(fucube.Character(name="Ada", concept="Hero", assets=["A", "B", "C"]), tmp_path / "a.toml")
    assert "has 2 assets, not 3" in load(tmp_path / "a.toml").advice()[0]


NAMES = st.text(min_size=1, max_size=12).filter(str.strip)
ASSETS = st.lists(st.tuples(st.sampled_from("ABCDE"), st.integers(0, 3)), unique_by=lambda a: a[0])


@given(NAMES, st.text(max_size=30), ASSETS, ASSETS)
def test_any_edit_saves_and_reads_back(name, notes, assets, later):
    first = fucube.Character(name=name, notes=notes, assets=assets)
    data = write_character(first)
    assert read_character(data) == first
    second = first.changed(assets=later)
    assert read_character(write_character(second, data)) == second


def test_a_file_that_is_no_text_is_refused():
    with pytest.raises(RpgkitError, match="not a text file"):
        read_character(b"\x81\x8d\xff")


HEAD = 'format = 1\nsystem = "fucube"\nname = "Ada"\n'


def test_a_comment_stays_with_its_entry_when_a_list_is_edited(path):
    path.write_text(HEAD + 'assets = [\n  "x", # about x\n  "y", # about y\n]\n')
    save(load(path).changed(assets=["z", "y"]), path)
    [line] = [line for line in path.read_text().splitlines() if '"y"' in line]
    assert "about y" in line


def test_a_read_only_file_is_not_replaced(path):
    path.write_text(HEAD)
    path.chmod(0o444)
    with pytest.raises(RpgkitError, match="read-only"):
        save(load(path).changed(name="Eve"), path)
    assert path.read_text() == HEAD


def test_the_keys_may_be_french(path):
    path.write_text('format = 1\n"système" = "fucube"\nnom = "Ada"\n', encoding="utf-8")
    assert load(path).name == "Ada"


def test_too_many_dotted_keys_are_refused(path):
    path.write_text(HEAD + "".join(f"a.k{number}=1\n" for number in range(15_000)))
    with pytest.raises(RpgkitError, match="keys"):
        load(path)
