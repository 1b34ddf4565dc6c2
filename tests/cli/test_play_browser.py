"""How `rpgkit play` opens a browser."""

import os
import re
import stat
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener, url2pathname

import pytest

# It says what it was given, then stays open for as long as its input does.
BROWSER = '#!/bin/sh\necho "$@"\nread -r closed\n'


@pytest.mark.skipif(os.name != "posix", reason="The browser is a shell script.")
def test_an_open_browser_blocks_nothing_and_gets_any_token_in_private(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(BROWSER)
    browser.chmod(0o755)
    environment = os.environ | {"BROWSER": str(browser), "JUPYTER_TOKEN": ' sesame&a+b#é%41"\x01.'}
    command = [sys.executable, "-m", "rpgkit", "play", "fucube"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0].rstrip(".")
            given = server.stdout.readline().strip()
            assert "sesame" not in given
            page = Path(url2pathname(urlsplit(given).path))
            assert stat.S_IMODE(page.stat().st_mode) == 0o600
            assert f'content="0;url={address}"' in page.read_text()
            direct = build_opener(ProxyHandler({}))
            with direct.open(address, timeout=30) as answer:
                assert answer.status == 200
            with pytest.raises(HTTPError, match="403") as refusal:
                direct.open(address.replace("%20", ""), timeout=30)
            refusal.value.close()
        finally:
            server.terminate()
            server.wait(30)
    assert (server.returncode, page.exists()) == (0, False)
