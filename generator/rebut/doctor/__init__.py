"""Find out why rebut would not run here, and say the fix."""
