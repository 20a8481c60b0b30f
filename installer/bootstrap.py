"""Sets the program up in `.venv` and runs it. It needs nothing but Python 3.11 or later.

python installer/bootstrap.py            open the window; further arguments go to `workbench`
python installer/bootstrap.py test       run the tests; further arguments go to pytest
"""

import ctypes
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

INSTALLERS = (("apt-get", "install", "-y"), ("dnf", "install", "-y"), ("pacman", "-S", "--noconfirm"))
# What Qt loads from a Linux system, with its package for each of the installers.
ALWAYS = {
    "libEGL.so.1": ("libegl1", "mesa-libEGL", "libglvnd"),
    "libGL.so.1": ("libgl1", "mesa-libGL", "libglvnd"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
FOR_A_WINDOW = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
}
FONT = ("fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  This script is what an older Python would run.
        sys.exit("The workbench needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        if sys.platform == "linux":
            install_system_packages(ALWAYS)
        install_project(extras="[dev]")
        pytest_arguments = arguments[1:] or ["-n", "auto"]
        return subprocess.call([PYTHON, "-m", "pytest", *pytest_arguments], cwd=ROOT)

    opens_window = all(Path(word).is_file() for word in arguments)
    if sys.platform == "linux" and opens_window:
        install_system_packages({**ALWAYS, **FOR_A_WINDOW})
    install_project(extras="")
    return subprocess.call([PYTHON, "-m", "workbench", *arguments])


def install_system_packages(libraries: dict[str, tuple[str, str, str]]) -> None:
    """Install those of the libraries that are missing, and a font, or else say how to."""
    missing = {name: packages for name, packages in libraries.items() if not loads(name)}
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        missing["a font"] = FONT
    if not missing:
        return
    available = [position for position, installer in enumerate(INSTALLERS) if shutil.which(installer[0])]
    if not available:
        print(
            f"Qt may need {', '.join(missing)}. Install these if the window does not open.", file=sys.stderr
        )
        return
    system = available[0]
    package_names = sorted({packages[system] for packages in missing.values()})
    install = [*INSTALLERS[system], *package_names]
    commands = [["apt-get", "update"], install] if install[0] == "apt-get" else [install]
    is_root = os.geteuid() == 0
    if is_root or shutil.which("sudo"):
        print(f"Installing what Qt needs: {shlex.join(install)}", file=sys.stderr)
        as_root = [] if is_root else ["sudo", "-n"]  # -n: only where no password is needed
        statuses = [subprocess.call([*as_root, *command], stdout=sys.stderr) for command in commands]
        if statuses[-1] == 0:  # a failed update does not matter if installing worked
            return
    line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
    sys.exit(f"Qt needs system libraries that are missing. Install them, then run this again:\n\n    {line}")


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_project(extras: str) -> None:
    """Install in editable mode, unless this very project file has been installed with these extras."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / "installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text().startswith(digest + extras):
        return
    print(f"Setting up {VENV}. This takes a few minutes, once.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", VENV], stdout=sys.stderr):
        sys.exit(
            "Python could not make a virtual environment. On Debian or Ubuntu: sudo apt-get install python3-venv"
        )
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--editable", f".{extras}"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The packages could not be installed. Check the network connection, then run this again.")
    stamp.write_text(digest + extras)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
