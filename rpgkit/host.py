"""What differs when rpgkit runs in a browser."""

import sys

IN_BROWSER = sys.platform == "emscripten"
HAS_THREADS = not IN_BROWSER
