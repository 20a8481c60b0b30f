"""Tables, figures and the views that offer them, made once and without Qt."""
