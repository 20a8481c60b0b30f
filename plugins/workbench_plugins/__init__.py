"""The built-in algorithms. `classifiers`, `steps` and `rankers` declare them; `estimators` holds our own."""
