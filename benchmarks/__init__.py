"""Times the workbench beside Weka, scikit-learn and pandas. Run `python -m benchmarks --help`."""
