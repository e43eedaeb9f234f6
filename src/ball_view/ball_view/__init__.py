"""The avatar as a robot, RViz markers, the browser viewer, plots and video."""
