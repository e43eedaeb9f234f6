"""The avatar as a robot, RViz markers, the browser viewer, plots and video."""

__all__: list[str] = []
