"""Folds, fitting inside a fold, tuning and testing. It knows an outcome only by the contract in `outcome`."""
