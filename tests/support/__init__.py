"""What tests share: projects on disk, git repositories, loopback servers and a browser."""
