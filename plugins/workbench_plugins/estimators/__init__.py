"""scikit-learn estimators for the algorithms that no library has. They work in a notebook as they are.

Where one takes `label_counts`, that is the number of labels of each column, with 0 for a numeric one. A
nominal column holds label positions from 0, and NaN is a gap. Without it, every column is numeric.
"""
