"""Moving a site over: settings from a Docusaurus config, or from a branch that mike published."""
