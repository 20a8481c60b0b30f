"""Scores from elsewhere, with a row for each table and a column for each model."""
