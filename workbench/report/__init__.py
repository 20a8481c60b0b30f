"""Tables and figures, made once and without Qt. The window and the terminal only place them."""
