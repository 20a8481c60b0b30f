"""The evidence for what each column is for. The values decide, and a name is only a hint."""
