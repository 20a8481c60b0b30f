"""Each module declares one clusterer, or one family, in `PLUGINS`."""
