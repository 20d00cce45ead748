"""The build as a whole, and what spans versions."""
