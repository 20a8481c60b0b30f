"""A suite is a module here whose `run(bench)` returns a Markdown table."""

import pkgutil

SUITES = [module.name for module in pkgutil.iter_modules(__path__)]
