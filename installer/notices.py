"""The licences of what the frozen program holds, gathered from the installed packages."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from itertools import takewhile
from pathlib import Path

from packaging.requirements import Requirement
from product import APPLICATION, TITLE

from workbench.system.bundled import samples

LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
COMMON_LICENCES = Path("/usr/share/common-licenses")
QT = (
    "Qt, PySide6 and Shiboken are used, unchanged, under the GNU Lesser General Public License, version 3. "
    "They are separate libraries in the program's folder, which you may replace. The Qt Company publishes "
    "their source."
)


def text(binaries: Iterable[str]) -> str:
    """Return the whole file of notices. `binaries` are the paths that the bundled libraries were taken from."""
    python_licences = [
        Path(sysconfig.get_path("stdlib"), "LICENSE.txt"),
        Path(sys.base_prefix, "LICENSE.txt"),
    ]
    packages = {package.name: package for package in (*required(APPLICATION), distribution("pyinstaller"))}
    sections = {
        f"Third-party notices for {TITLE}": QT,
        "Sample tables": "\n".join(f"{sample.title}: {sample.credit}" for sample in samples()),
        f"Python {platform.python_version()}": _read(python_licences),
        **{f"{name} {packages[name].version}": _licence(packages[name]) for name in sorted(packages)},
        **dict(_system_licences(binaries)),
        "GNU licences that the above name": _read(COMMON_LICENCES / name for name in ("LGPL-3", "GPL-3")),
    }
    rule = "=" * 79
    return "\n\n".join(f"{rule}\n{title}\n{rule}\n\n{body}" for title, body in sections.items() if body)


def required(name: str) -> Iterator[Distribution]:
    """Yield everything that a package needs here, directly or not, without its extras."""
    for requirement in map(Requirement, distribution(name).requires or []):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            yield distribution(requirement.name)
            yield from required(requirement.name)


def _licence(package: Distribution) -> str:
    files = [
        Path(str(file.locate()))
        for file in package.files or []
        if (LICENCE_FILE.search(file.name) or "licenses" in file.parts) and file.suffix not in (".py", ".pyc")
    ]
    named = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    return "\n\n".join([*named, _read(files) or _opening_comment(package)]).strip()


def _opening_comment(package: Distribution) -> str:
    """Return the comment at the top of a package that is one module, which is where it keeps its licence."""
    source = _read(Path(str(file.locate())) for file in package.files or [] if file.name == str(file))
    return "\n".join(takewhile(lambda line: line.startswith("#"), source.splitlines()))


def _system_licences(binaries: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield the name and the licence of each Debian package that a bundled library came from."""
    libraries = [f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))]
    if libraries and shutil.which("dpkg"):
        owners = subprocess.run(["dpkg", "--search", *libraries], capture_output=True, text=True).stdout
        for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            yield package, _read([Path("/usr/share/doc", package, "copyright")])


def _read(paths: Iterable[Path]) -> str:
    """Return the texts of those of the files that exist, without repeating any."""
    texts = (path.read_text("utf-8", errors="replace") for path in paths if path.is_file())
    return "\n\n".join(dict.fromkeys(texts))
