"""Where the table lies among a file's cells, and what is only a title, a note or a total."""
