"""The parameters `character` and `build`, which the animator and the viewers share."""

from ball_character.appearance import BUILD, CHARACTER, Appearances
from ball_motion.errors import BallError
from ball_ros.node import BallNode


def declare_appearances(node: BallNode) -> Appearances:
    values = {}
    for argument in (CHARACTER, BUILD):
        try:
            values[argument.name] = argument.parse(node.parameter(argument.name, "", argument.description))
        except ValueError as wanted:
            raise BallError(f"the parameter {argument.name} is not usable; give {wanted}") from None
    return Appearances.given(values)
