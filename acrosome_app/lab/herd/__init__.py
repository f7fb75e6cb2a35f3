"""Animals and their ejaculates."""
