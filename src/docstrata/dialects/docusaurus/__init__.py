"""The docusaurus dialect: its site layout, its MDX, and the JavaScript in its configs and pages."""
