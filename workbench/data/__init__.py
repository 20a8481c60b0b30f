"""Tables: what they hold, how they are read and written, and the edits made to them."""
