"""What every node shares: start and stop, QoS, parameters and message conversion."""

__all__: list[str] = []
