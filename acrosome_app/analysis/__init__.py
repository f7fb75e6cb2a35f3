"""From images to scored cells."""
