"""The path that a viewer draws for a player."""

from ball_motion.rotations import Array
from ball_view.nodes.player_watcher import PlayerWatcher


def followed_route(player: PlayerWatcher) -> Array:
    """Return its points (n, 3). `route` keeps a path that has been walked or cancelled, and of that there are none."""
    return player.path if player.state.move == "path" else player.path[:0]
