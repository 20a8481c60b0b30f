"""What the frozen program holds, beyond what PyInstaller finds by following imports, and what it leaves out."""

from collections.abc import Iterator
from fnmatch import fnmatch
from importlib.metadata import files
from importlib.util import find_spec
from pathlib import Path, PurePath

# Both are bundled whole: ours are loaded by name, and a user's plugin may import any part of the others.
OURS = ("workbench", "workbench_plugins", "workbench_resources")
FOR_PLUGINS = ("sklearn", "imblearn", "scipy")
# These import from compiled code, where PyInstaller cannot follow them.
COMPILED = ("chardet", "pyreadstat")
FIGURE_FORMATS = ["Agg", "SVG", "PDF"]
UNUSED_MODULES = [
    *("torch", "dask", "distributed"),
    *("tkinter", "readline", "curses", "sqlite3", "setuptools", "pip", "pytest"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PIL.AvifImagePlugin", "PIL._avif"),
    *("pyarrow.flight", "pyarrow._flight", "pyarrow.substrait", "pyarrow._substrait"),
    *("pyarrow._s3fs", "pyarrow._gcsfs", "pyarrow._azurefs", "pyarrow._hdfs", "pyarrow.tests"),
]
UNUSED_FILES = (
    *("*/tests/*", "*.pyx", "*.pxd", "*.pxi", "*.tp", "*/direct_url.json"),
    *("pyarrow/include/*", "pyarrow/src/*", "*arrow*flight*", "*tbbpool*"),
    *("*arrow_s3*", "*arrow_gcs*", "*arrow_azure*"),
    *("PySide6/*translations/*", "*Qt6Network*", "*Qt6OpenGL*", "*Qt6Egl*", "*opengl32sw*"),
)
USED_QT_PLUGINS = (
    *("*qxcb.*", "*qwayland.*", "*qoffscreen.*", "*qwindows.*", "*qcocoa.*", "*qsvg*"),
    *("*compose*", "*ibus*", "*xdgdesktopportal*", "*xdg-shell*", "*/wayland-decoration-client/*"),
)
# Python's own modules need these. The rest of a Linux system, such as its graphics and fonts, must be the user's.
SYSTEM_LIBRARIES = ["libbz2*", "libcrypto*", "libexpat*", "libffi*", "liblzma*", "libssl*", "libuuid*"]
NEVER_IMPORTED = {"tests", "conftest", "__main__", "_build_utils"}


def modules(*packages: str) -> dict[str, Path]:
    """Return the file of every module in the packages, by name. Importing them would compile every kernel."""
    return {name: path for package in packages for name, path in _modules(package)}


def mypyc_modules() -> list[str]:
    """Return the modules, with random names and outside any package, in which mypyc keeps compiled code."""
    names = (file.name for package in COMPILED for file in files(package) or [])
    return [name.partition(".")[0] for name in names if "__mypyc" in name]


def kernel_modules() -> list[str]:
    """Return the modules that are run from source, as numba needs a kernel's file and freezing takes it away."""
    return [name for name, path in modules(*OURS).items() if "@kernel(" in path.read_text("utf-8")]


def is_used(destination: str) -> bool:
    """Return whether a file that PyInstaller collected is to be kept."""
    path = PurePath(destination).as_posix()
    if fnmatch(path, "PySide6/*plugins/*"):
        return any(fnmatch(path, pattern) for pattern in USED_QT_PLUGINS)
    return not any(fnmatch(path, pattern) for pattern in UNUSED_FILES)


def _modules(package: str) -> Iterator[tuple[str, Path]]:
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    folder = Path(spec.origin).parent
    for path in sorted(folder.rglob("*")):
        parts = (package, *path.parent.relative_to(folder).parts, path.name.partition(".")[0])
        importable = path.suffix in (".py", ".so", ".pyd") and all(map(str.isidentifier, parts))
        if importable and NEVER_IMPORTED.isdisjoint(parts):
            yield ".".join(parts).removesuffix(".__init__"), path
