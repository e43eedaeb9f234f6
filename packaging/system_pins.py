"""Print the installed numpy and scipy as pip requirements, so that pip leaves them in place.

ROS's own packages, transforms3d and matplotlib were built against these two, and fail on import beside newer ones.
"""

from importlib.metadata import distributions

HELD = ("numpy", "scipy")

for name in HELD:
    if installed := next(iter(distributions(name=name)), None):
        print(f"{name}=={installed.version}")
