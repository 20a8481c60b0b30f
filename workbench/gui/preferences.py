"""What the window remembers between starts."""

from pathlib import Path

from PySide6.QtCore import QSettings

from workbench.system.folders import user_folder

MOST_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(user_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[str]:
    stored = preferences().value("recent", [], list)
    return [path for path in stored if isinstance(path, str)] if isinstance(stored, list) else []


def remember_file(path: str) -> None:
    others = [other for other in recent_files() if other != path]
    preferences().setValue("recent", [path, *others][:MOST_RECENT])


def working_folder() -> Path:
    """Return where file dialogs start, which is beside the file that was opened last."""
    return next((Path(path).parent for path in recent_files()), Path.home())
