"""What every stage uses: settings, findings, files, git, the cache, workers and version ranges."""
