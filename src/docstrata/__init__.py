"""docstrata builds the Markdown of every release into one site."""

__version__ = "0.2.1"
