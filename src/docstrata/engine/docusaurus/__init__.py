"""The docusaurus dialect within a version: link targets, articles and sidebars."""
