"""One check for a change: what the build, the links and the diagrams say, less what was wrong before."""
