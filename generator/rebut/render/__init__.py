"""From compiled specs to the files of a bundle."""
