"""Templates, styles and scripts on top of Material."""
