# Every node that a scene can name: its class, and the scene parameters and launch arguments that it takes.
# The executable under ros2 has the node's name, in the class's package.
# `nice` lets the pose come first on a busy machine, and above all at start-up.
animator:
  class: ball_synthesis.nodes.animator:Animator
  takes: [sport, motion, bones, contacts, map, source_fps, seed, rate, duration, height, waits_for]
selector:
  class: ball_synthesis.nodes.selector:Selector
  nice: 5
  takes: [sport, motion, bones, contacts, map, source_fps, seed, bindings]
recognizer:
  class: ball_analysis.nodes.recognizer:Recognizer
  nice: 5
  takes: [gestures]
demo:
  class: ball_sensors.nodes.player:Demo
  nice: 8
  takes: [seed]
imu_recording:
  class: ball_sensors.nodes.player:Recording
  nice: 5
  takes: [sensor, loop]
wiimote:
  class: ball_sensors.nodes.wiimote:Wiimote
phone:
  class: ball_sensors.nodes.phone:Phone
  takes: [address, page_port]
keyboard:
  class: ball_sensors.nodes.keyboard:Keyboard
  takes: [terminal]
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
recorder:
  class: ball_bringup.nodes.recorder:Recorder
  nice: 5
  takes: [record, scene, arguments, seed, run, other_topics]
player:
  class: ball_bringup.nodes.player:Player
  takes: [bag, speed, start, loop, paused, stay, duration]
bag_sensor:
  class: ball_bringup.nodes.bag_sensor:BagSensor
  takes: [sensor, inputs, topics, loop]
