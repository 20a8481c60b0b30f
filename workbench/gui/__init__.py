"""The window. Only this package imports Qt, and no Qt object is ever handed to a worker."""
