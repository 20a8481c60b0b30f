"""How the built-in plugins' fitted estimators are kept in files."""
