"""One edit for many versions, and the comparison of texts that this needs."""
