"""Juggling hands and the muscles that move them (Kim, Lee and Kim)."""
