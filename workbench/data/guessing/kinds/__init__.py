"""Whether a column of text holds numbers, dates, labels or free text."""
