"""Builds this system's installers into `dist`. It needs nothing but Python 3.11 or later.

python installer/build.py           the smallest files
python installer/build.py --fast    light compression, for trying a change
"""

import os
import subprocess
import sys
import venv

from bootstrap import ALWAYS, ROOT, install_system_packages

# An environment of its own, so that nothing else that is installed can end up in the program.
VENV = ROOT / "build" / "venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main(arguments: list[str]) -> int:
    if arguments not in ([], ["--fast"]):
        sys.exit(__doc__)
    if sys.platform == "linux":
        install_system_packages(ALWAYS)  # PyInstaller loads Qt to see what it needs
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--no-compile", str(ROOT), "pyinstaller>=6.22"]
    if status := subprocess.call(install):
        return status
    return subprocess.call([PYTHON, ROOT / "installer" / "package.py", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
