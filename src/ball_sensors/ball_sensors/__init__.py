"""Devices and recordings, as standard topics."""

__all__: list[str] = []
