"""From cells to kinds and roles: what each column holds, and what it is for. Values decide, and names are hints."""
