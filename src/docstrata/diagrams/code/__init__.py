"""One reader of tables and calls for every language. It looks at syntax trees, and runs nothing."""
