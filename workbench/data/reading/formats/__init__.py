"""The reader of each file format, and the writers of ARFF and CSV."""
