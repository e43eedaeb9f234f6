"""Making a stretch of play whose last frame leads into its first."""
