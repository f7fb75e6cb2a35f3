"""Seeded microscope fields whose truth is known."""
