"""Installs the workbench in each way that a user can, and uses it from outside the checkout. For Debian and Ubuntu.

sudo python installer/smoke_test.py [deb] [archive] [wheel] [git]

`deb` and `archive` take what `build.py` left in `dist`, and need root, Xvfb and gio. They add a user and install
the package, and remove both again.
"""

import json
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = "clinical-ml-workbench"
USER = "workbench-smoke"
# Their readers are loaded only when needed. Each is given with a word that it must be found to hold.
EXPORTS = {"clinic/spss_stata.sav": "female", "csv_windows_1252.csv": "Windows-1252"}
TABLE = "heart-disease.arff"
SAVED = {
    "curve.svg": b"<svg",
    "curve.pdf": b"%PDF",
    "report.html": b"<table",
    "report.pdf": b"%PDF",
    "work.wbproject": b"PK",
}


@dataclass
class Home:
    """A new home folder, whose PATH holds the `workbench` command and nothing else."""

    folder: Path
    user: pwd.struct_passwd | None = None

    def furnish(self, program: Path) -> None:
        """Add the command, a user's plugin, and some tables to work on."""
        plugins = self.folder / ".local/share" / PACKAGE / "plugins"
        plugins.mkdir(parents=True)
        shutil.copy(ROOT / "installer/smoke_plugin.py", plugins)
        shutil.copy(ROOT / "resources/workbench_resources/samples" / TABLE, self.folder)
        for export in EXPORTS:
            shutil.copy(ROOT / "tests/inputs" / export, self.folder)
        (self.folder / "bin").mkdir()
        (self.folder / "bin/workbench").symlink_to(program)
        if self.user:
            run("chown", "-R", f"{self.user.pw_uid}:{self.user.pw_gid}", self.folder)

    def run(self, *command: str | Path, within: str = ".", status: int = 0, **variables: str) -> str:
        """Run a command that must end with `status`. Return its output, or its errors if that is not 0."""
        environment = {"HOME": str(self.folder), "PATH": str(self.folder / "bin"), "LANG": "C.UTF-8"}
        as_user: dict[str, Any] = {}
        if self.user:
            as_user = {"user": self.user.pw_uid, "group": self.user.pw_gid, "extra_groups": []}
        done = subprocess.run(
            command,
            cwd=self.folder / within,
            env=environment | variables,
            capture_output=True,
            text=True,
            timeout=600,
            **as_user,
        )
        assert done.returncode == status, f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
        return done.stderr if status else done.stdout


def deb(folder: Path) -> None:
    with installed(newest("*.deb")), new_user(folder) as home, screen() as display:
        home.furnish(Path("/usr/bin/workbench"))
        check_main_job(home)
        check_kernel_cache(home)
        check_extras_are_explained(home)
        print(home.run("workbench", TABLE, DISPLAY=display), end="")
        for name, mark in SAVED.items():
            assert mark in (folder / name).read_bytes(), name
        shutil.copy(folder / "window.png", ROOT / "build/smoke-window.png")
        home.run("workbench", "run", "work.wbproject")
        for name in (TABLE, "work.wbproject", "model.wbmodel"):
            check_file_association(home, name)
        log = (folder / ".local/share" / PACKAGE / "workbench.log").read_text()
        assert "Traceback" not in log, log
        assert "scikit-learn" in Path("/usr/share/doc", PACKAGE, "THIRD-PARTY-NOTICES.txt").read_text()
    assert not Path("/opt", PACKAGE).exists()


def archive(folder: Path) -> None:
    run("tar", "--extract", "--file", newest("*.tar.xz"), "--directory", folder)
    with new_user(folder) as home:
        home.furnish(folder / PACKAGE / "workbench")
        check_main_job(home)


def wheel(folder: Path) -> None:
    options = ("--quiet", "--no-deps", "--wheel-dir", folder)
    run(sys.executable, "-m", "pip", "wheel", *options, ROOT)
    with_pip(folder, str(next(folder.glob("*.whl"))))


def git(folder: Path) -> None:
    with_pip(folder, f"git+{ROOT.as_uri()}")


def with_pip(folder: Path, requirement: str) -> None:
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "--quiet", "--no-compile", requirement)
    home = Home(folder)
    home.furnish(folder / "venv/bin/workbench")
    check_main_job(home)


def check_main_job(home: Home) -> None:
    models = ("-m", "logistic", "-m", "c45", "-m", "smoke")
    result = json.loads(home.run("workbench", "classify", TABLE, *models, "--json"))
    accuracies = [model["metrics"]["accuracy"]["value"] for model in result["results"]]
    assert len(accuracies) == 3 and min(accuracies) > 0.7, accuracies
    saving = ("--save-model", "model.wbmodel")
    home.run("workbench", "classify", TABLE, "-m", "logistic", *saving)
    home.run("workbench", "predict", "model.wbmodel", TABLE)
    for export, label in EXPORTS.items():
        assert label in home.run("workbench", "describe", Path(export).name, "--json"), export


def check_kernel_cache(home: Home) -> None:
    """Check that kernels are loaded and not compiled, even from another working folder."""
    command = ("workbench", "classify", f"../{TABLE}", "-m", "c45")
    printed = home.run(*command, within="bin", NUMBA_DEBUG_CACHE="1")
    assert "data loaded" in printed and "data saved" not in printed, printed


def check_extras_are_explained(home: Home) -> None:
    assert "Python edition" in home.run("workbench", "classify", TABLE, "-m", "cnn", status=2)


def check_file_association(home: Home, name: str) -> None:
    kind = home.run("/usr/bin/gio", "info", "--attributes=standard::content-type", name).split()[-1]
    assert f"{PACKAGE}.desktop" in home.run("/usr/bin/gio", "mime", kind), f"{name} is {kind}"


@contextmanager
def installed(package: Path) -> Iterator[None]:
    if Path("/opt", PACKAGE).exists():
        sys.exit(f"{PACKAGE} is installed, and this test would remove it.")
    run("apt-get", "install", "-qq", "--yes", package)
    try:
        yield
    finally:
        run("dpkg", "--purge", PACKAGE)


@contextmanager
def new_user(folder: Path) -> Iterator[Home]:
    run("useradd", "--no-create-home", "--home-dir", folder, USER)
    try:
        yield Home(folder, pwd.getpwnam(USER))
    finally:
        run("userdel", USER)


@contextmanager
def screen() -> Iterator[str]:
    """Yield the name of a new X display. Xvfb picks a number that is free."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def newest(pattern: str) -> Path:
    found = max((ROOT / "dist").glob(pattern), key=os.path.getmtime, default=None)
    if found is None:
        sys.exit("Run installer/build.py first.")
    return found


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def main(names: list[str]) -> None:
    ways = {way.__name__: way for way in (deb, archive, wheel, git)}
    if set(names) - set(ways):
        sys.exit(__doc__)
    for name in names or ways:
        with tempfile.TemporaryDirectory(prefix="workbench-smoke-") as folder:
            ways[name](Path(folder))
        print(f"{name}: passed", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
