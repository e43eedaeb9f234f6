"""The stand-in for a robot and its camera, in MuJoCo. The controller uses none of it."""
