"""What every other folder may use: errors, limits, text, files and statistics."""
