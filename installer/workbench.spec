# PyInstaller's recipe, the same on every system. `python installer/build.py` runs it.

import sys

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, SPECPATH)
import contents
import notices
from product import APPLICATION, BUILD, COMMAND, FILE_TYPES, NOTICES, TITLE, VERSION

found = Analysis(
    ["frozen_main.py"],
    hiddenimports=[
        *contents.modules(*contents.OURS, *contents.FOR_PLUGINS, *contents.COMPILED),
        *contents.mypyc_modules(),
    ],
    excludes=contents.UNUSED_MODULES,
    # Plugins are found by entry point, and reports and model files name the libraries' versions.
    datas=copy_metadata(APPLICATION, recursive=True)
    + collect_data_files("workbench_resources")
    + collect_data_files("chardet")
    + collect_data_files("imblearn"),
    hooksconfig={"matplotlib": {"backends": contents.FIGURE_FORMATS}},
    module_collection_mode=dict.fromkeys(contents.kernel_modules(), "py"),
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.SYSTEM_LIBRARIES)
binaries = [entry for entry in found.binaries if contents.is_used(entry[0])]
datas = [entry for entry in found.datas if contents.is_used(entry[0])]

NOTICES.write_text(notices.text(source for _, source, _ in binaries), encoding="utf-8")
datas.append((NOTICES.name, str(NOTICES), "DATA"))

code = PYZ(found.pure)
icon = None if sys.platform == "linux" else str(BUILD / "icon.png")
# On Windows, a program either prints to a terminal or opens without one, so there are two.
consoles = {COMMAND: sys.platform != "darwin"}
if sys.platform == "win32":
    consoles[f"{COMMAND}-window"] = False
programs = [
    EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon, argv_emulation=not console)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name=APPLICATION)

if sys.platform == "darwin":
    documents = [
        {"CFBundleTypeName": kind.title, "CFBundleTypeExtensions": [kind.ending], "CFBundleTypeRole": "Editor"}
        for kind in FILE_TYPES
    ]
    BUNDLE(folder, name=f"{TITLE}.app", icon=icon, version=VERSION, info_plist={"CFBundleDocumentTypes": documents})
