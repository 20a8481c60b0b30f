"""The endings by which tables are picked out of a folder, an archive or a file dialog.

They stand apart from the readers, which the window loads only after its first screen.
"""

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".arff", ".dat", ".data")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
STATISTICAL_SUFFIXES = (".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt")
COMPRESSED_SUFFIXES = (".gz", ".zip", ".bz2", ".xz")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, *STATISTICAL_SUFFIXES)
SUFFIXES = (*TABLE_SUFFIXES, *COMPRESSED_SUFFIXES)
