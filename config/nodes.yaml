# Every node that a scene can name: its class, and the scene parameters and launch arguments that it takes.
# The executable under ros2 has the entry's name, in the class's package. So has the node, unless `name` says.
# `group` is for `nodes:=`, and is synthesis unless it says.
# `nice` lets the pose come first on a busy machine, and above all at start-up.
hand_animator:
  class: ball_synthesis.nodes.hand_animator:HandAnimator
  name: animator
  takes: [rate, duration, waits_for, bindings, pattern, balls, spacing, height, assist, mass, reactions]
graph_animator:
  class: ball_synthesis.nodes.graph_animator:GraphAnimator
  name: animator
  takes: [rate, duration, waits_for, bindings, motion, map, source_fps, spar, dribble, path, twist_stamped, mass, reactions]
puppet_animator:
  class: ball_synthesis.nodes.puppet_animator:PuppetAnimator
  name: animator
  takes: [rate, duration, waits_for, bindings, motion, map, source_fps, mass]
rival:
  class: ball_synthesis.nodes.rival:Rival
  name: rival/animator
  nice: 3
  takes: [rate, mass, reactions]
rival_publisher:
  class: ball_view.nodes.avatar_publisher:AvatarPublisher
  name: rival/avatar_publisher
  nice: 5
touch_animator:
  class: ball_synthesis.nodes.touch_animator:TouchAnimator
  name: animator
  takes: [rate, duration, waits_for, bindings, motion, map, source_fps, mass, reactions]
pad:
  class: ball_sensors.nodes.touch_sensors:Pad
  group: sensor
  takes: [address, page_port, sensor]
demo_touches:
  class: ball_sensors.nodes.touch_sensors:DemoTouches
  group: sensor
  nice: 5
muscles:
  class: ball_analysis.nodes.muscles:MuscleEstimator
  nice: 8
demo_hands:
  class: ball_sensors.nodes.hand_player:DemoHands
  group: sensor
  nice: 3
  takes: [seed]
hand_recording:
  class: ball_sensors.nodes.hand_player:HandRecording
  group: sensor
  takes: [sensor, loop]
leap:
  class: ball_sensors.nodes.leap:Leap
  group: sensor
  takes: [leap_url]
camera:
  class: ball_sensors.nodes.camera:Camera
  group: sensor
  takes: [camera, hand_model]
pose_hands:
  class: ball_sensors.nodes.pose_hands:PoseHands
  group: sensor
animator:
  class: ball_synthesis.nodes.clip_animator:ClipAnimator
  takes: [sport, motion, bones, contacts, map, source_fps, seed, rate, duration, height, waits_for, bindings, mass, reactions]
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
  group: sensor
  nice: 8
  takes: [seed, twist_stamped]
imu_recording:
  class: ball_sensors.nodes.player:Recording
  group: sensor
  nice: 5
  takes: [sensor, loop]
wiimote:
  class: ball_sensors.nodes.wiimote:Wiimote
  group: sensor
phone:
  class: ball_sensors.nodes.phone:Phone
  group: sensor
  takes: [address, page_port]
keyboard:
  class: ball_sensors.nodes.keyboard:Keyboard
  group: sensor
  takes: [terminal]
ball:
  class: ball_physics.nodes.ball:BallFlight
  takes: [circling]
  nice: 3
avatar_publisher:
  class: ball_view.nodes.avatar_publisher:AvatarPublisher
markers:
  class: ball_view.nodes.markers:Markers
  group: viewer
  takes: [handles]
  nice: 12
web_viewer:
  class: ball_view.nodes.web_viewer:WebViewer
  group: viewer
  nice: 12
  takes: [port, mouse_hands, draws_paths]
recorder:
  class: ball_bringup.nodes.recorder:Recorder
  nice: 5
  takes: [record, scene, arguments, seed, run, other_topics]
player:
  class: ball_bringup.nodes.player:Player
  takes: [bag, speed, start, loop, paused, original_topics, stay, duration, robot]
bag_sensor:
  class: ball_bringup.nodes.bag_sensor:BagSensor
  group: sensor
  takes: [sensor, inputs, topics, loop, twist_stamped]
robot:
  class: ball_robots.nodes.robot:Robot
  nice: 2
  takes: [robot]
