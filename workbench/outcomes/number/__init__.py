"""An outcome that is a measurement."""
