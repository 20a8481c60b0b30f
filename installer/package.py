"""Freezes the installed workbench and wraps it for this system. `build.py` runs this in its environment."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import debian
from product import APPLICATION, BUILD, DIST, FILE_TYPES, HERE, ICON, PROGRAM, TITLE, VERSION, size

STEM = f"{APPLICATION}-{VERSION}-{platform.system().lower()}-{platform.machine().lower()}"


def main(fast: bool) -> None:
    DIST.mkdir(exist_ok=True)
    if sys.platform != "linux":
        draw_icon(BUILD / "icon.png")
    options = ("--noconfirm", "--log-level=WARN", "--distpath", PROGRAM.parent, "--workpath", BUILD / "work")
    run(sys.executable, "-m", "PyInstaller", *options, HERE / "workbench.spec")
    wrap = {"Linux": for_linux, "Windows": for_windows, "Darwin": for_macos}[platform.system()]
    for path in (PROGRAM, *wrap(fast)):
        print(f"{size(path) / 1e6:5.0f} MB  {path}")


def for_linux(fast: bool) -> list[Path]:
    level = 0 if fast else 6
    archive = DIST / f"{STEM}.tar.xz"
    options = ("--owner=0", "--group=0", "--mode=u+w,go-w,a+rX", f"--use-compress-program=xz -{level} -T0")
    run("tar", "--create", "--file", archive, *options, "--directory", PROGRAM.parent, PROGRAM.name)
    if shutil.which("dpkg-deb"):
        return [archive, debian.build(level)]
    return [archive]


def for_windows(fast: bool) -> list[Path]:
    values = {
        "Name": APPLICATION,
        "Title": TITLE,
        "Version": VERSION,
        "Program": PROGRAM,
        "Packing": "zip" if fast else "lzma2",
        **{kind.ending: kind.title for kind in FILE_TYPES},
    }
    defines = (f"/D{name}={value}" for name, value in values.items())
    run("iscc", *defines, f"/O{DIST}", f"/F{STEM}-setup", HERE / "windows.iss")
    archive = shutil.make_archive(str(DIST / STEM), "zip", PROGRAM.parent, PROGRAM.name)
    return [Path(archive), DIST / f"{STEM}-setup.exe"]


def for_macos(fast: bool) -> list[Path]:
    volume = BUILD / "volume"
    image = DIST / f"{STEM}.dmg"
    shutil.rmtree(volume, ignore_errors=True)
    run("ditto", PROGRAM.with_name(f"{TITLE}.app"), volume / f"{TITLE}.app")
    (volume / "Applications").symlink_to("/Applications")
    packing = "UDZO" if fast else "ULMO"
    options = ("-ov", "-format", packing, "-volname", TITLE, "-srcfolder", volume)
    run("hdiutil", "create", *options, image)
    return [image]


def draw_icon(path: Path) -> None:
    """Save the icon as a bitmap, from which PyInstaller makes each system's own kind."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(path)):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}")


def run(*command: str | Path) -> None:
    if not shutil.which(command[0]):
        sys.exit(f"The build needs {command[0]} on the PATH.")
    subprocess.run(command, check=True)


if __name__ == "__main__":
    main(fast="--fast" in sys.argv)
