"""The live preview: the site as it will be published, made as it is asked for."""
