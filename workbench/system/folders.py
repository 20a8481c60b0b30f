"""Where the program keeps what belongs to the user."""

import os
from pathlib import Path

import platformdirs

APPLICATION = "clinical-ml-workbench"


def user_folder() -> Path:
    """Return the folder that holds settings, plugins and the log. `WORKBENCH_HOME` moves it."""
    if chosen := os.environ.get("WORKBENCH_HOME"):
        return Path(chosen)
    return platformdirs.user_data_path(APPLICATION, appauthor=False)


def plugin_folder() -> Path:
    return user_folder() / "plugins"
