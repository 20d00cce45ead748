"""Every file of every version by content hash, and the identity of each page across versions."""
