"""An outcome that is one of a few labels."""
