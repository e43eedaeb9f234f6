"""Gestures in an accelerometer's signal (Liang, Wang, Geng and Multon, part IV)."""
