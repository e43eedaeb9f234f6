# Every node that a scene can name: its class, and the scene parameters and launch arguments that it takes.
# The executable under ros2 has the node's name, in the class's package.
animator:
  class: ball_synthesis.nodes.animator:Animator
  takes: [sport, motion, bones, seed, rate, duration, height]
selector:
  class: ball_synthesis.nodes.selector:Selector
  takes: [sport, motion, bones, seed]
ball:
  class: ball_physics.nodes.ball:BallFlight
avatar_publisher:
  class: ball_view.nodes.avatar_publisher:AvatarPublisher
markers:
  class: ball_view.nodes.markers:Markers
web_viewer:
  class: ball_view.nodes.web_viewer:WebViewer
  takes: [port]
