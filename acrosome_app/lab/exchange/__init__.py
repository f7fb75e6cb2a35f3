"""Lists and folders that come in, and signed results that go out."""
