"""How hard is this table, and which classifier suits it? The answer comes from tables that are known."""
