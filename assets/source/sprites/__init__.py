"""The pixel art of the 2D level, at 32 pixels a metre."""
