"""The .deb: the frozen program in /opt, and what a desktop needs to find it."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from bootstrap import ALWAYS, FONT, FOR_A_WINDOW
from product import (
    APPLICATION,
    BUILD,
    COMMAND,
    DIST,
    FILE_TYPES,
    ICON,
    NOTICES,
    PROGRAM,
    SUMMARY,
    TITLE,
    VERSION,
    size,
)

# The program runs on no older C library than the one that it was built with.
RUNTIME = (f"libc6 (>= {platform.libc_ver()[1]})", "libgcc-s1", "libstdc++6", "libzstd1", "zlib1g")
# Their triggers register the icon and the file types, so the package needs no scripts.
DESKTOP = ("desktop-file-utils", "hicolor-icon-theme", "shared-mime-info")


def build(level: int) -> Path:
    """Wrap the frozen program as a .deb, compressed at xz's `level`, and return its path."""
    os.umask(0o022)
    root = BUILD / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(PROGRAM, root / "opt" / APPLICATION, symlinks=True)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    files = {
        "DEBIAN/control": control(architecture, size(root)),
        f"usr/share/applications/{APPLICATION}.desktop": menu_entry(),
        f"usr/share/mime/packages/{APPLICATION}.xml": file_types(),
        f"usr/share/icons/hicolor/scalable/apps/{APPLICATION}.svg": ICON.read_text("utf-8"),
        f"usr/share/doc/{APPLICATION}/{NOTICES.name}": NOTICES.read_text("utf-8"),
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    (root / "usr/bin").mkdir()
    (root / "usr/bin" / COMMAND).symlink_to(f"/opt/{APPLICATION}/{COMMAND}")
    subprocess.run(["chmod", "-R", "u+w,go-w,a+rX", root], check=True)

    package = DIST / f"{APPLICATION}_{VERSION}_{architecture}.deb"
    subprocess.run(
        ["dpkg-deb", "--root-owner-group", "-Zxz", f"-z{level}", "--build", root, package], check=True
    )
    return package


def control(architecture: str, installed_bytes: int) -> str:
    """Return the package's control file."""
    for_qt = {packages[0] for packages in (*ALWAYS.values(), *FOR_A_WINDOW.values(), FONT)}
    return f"""\
Package: {APPLICATION}
Version: {VERSION}
Architecture: {architecture}
Maintainer: {TITLE} maintainers
Installed-Size: {installed_bytes // 1024}
Depends: {", ".join([*RUNTIME, *sorted(for_qt)])}
Recommends: {", ".join(DESKTOP)}
Section: science
Priority: optional
Description: {SUMMARY}
 Classifies and clusters tables of patients, compares classifiers and
 writes reports, in a window or by command. It needs no Python.
"""


def menu_entry() -> str:
    return f"""\
[Desktop Entry]
Type=Application
Name={TITLE}
Comment={SUMMARY}
Exec=/opt/{APPLICATION}/{COMMAND} %f
Icon={APPLICATION}
Categories=Science;DataVisualization;
MimeType={"".join(f"{kind.mime};" for kind in FILE_TYPES)}
StartupWMClass={TITLE}
"""


def file_types() -> str:
    """Return the XML that teaches a desktop our kinds of file."""
    entries = "".join(
        f"""\
  <mime-type type="{kind.mime}">
    <comment>{kind.title}</comment>
    <sub-class-of type="{kind.parent}"/>
    <icon name="{APPLICATION}"/>
    <glob pattern="*.{kind.ending}"/>
  </mime-type>
"""
        for kind in FILE_TYPES
    )
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
{entries}</mime-info>
"""
