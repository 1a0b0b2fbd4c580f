"""Reading and editing Markdown: pure functions on text that keep every byte they do not mean to change."""
