from pathlib import Path

from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager

from rpgkit.cli.app import run


def test_the_command_gives_the_version_that_a_wheel_would_have(capsys):
    built = ProjectMetadata(str(Path(__file__).parents[2]), PluginManager()).version
    assert run(["--version"]) == 0
    assert capsys.readouterr().out == f"rpgkit {built}\n"
