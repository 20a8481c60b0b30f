"""C4.5 and the random forest, on one flat tree format."""
