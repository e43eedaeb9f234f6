# The strokes that the skill `touch` knows. Sent whenever it takes up a stance.
std_msgs/Header header

geometry_msgs/Pose stance  # where the avatar stands on the floor, and which way it faces
StrokeHint[] hints
