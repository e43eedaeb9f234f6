# Every node that a scene can name: its class, and the scene parameters and launch arguments that it takes.
# The executable under ros2 has the node's name, in the class's package.
# `nice` lets the pose come first on a busy machine, and above all at start-up.
animator:
  class: ball_synthesis.nodes.animator:Animator
  takes: [sport, motion, bones, contacts, map, source_fps, seed, rate, duration, height]
selector:
  class: ball_synthesis.nodes.selector:Selector
  nice: 5
  takes: [sport, motion, bones, contacts, map, source_fps, seed]
ball:
  class: ball_physics.nodes.ball:BallFlight
  nice: 3
avatar_publisher:
  class: ball_view.nodes.avatar_publisher:AvatarPublisher
  nice: 3
markers:
  class: ball_view.nodes.markers:Markers
  nice: 12
web_viewer:
  class: ball_view.nodes.web_viewer:WebViewer
  nice: 12
  takes: [port]
