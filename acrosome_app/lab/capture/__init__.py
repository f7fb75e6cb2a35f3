"""Images that come straight from a camera."""
