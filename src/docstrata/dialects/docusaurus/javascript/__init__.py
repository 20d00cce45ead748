"""Values read from JavaScript and TypeScript, with nothing run."""
