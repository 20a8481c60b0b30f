"""What the program needs of the computer: files, folders, the log and its bundled resources."""
