format: 1
description: Juggle with your own hands, and see the arm muscles work
players:
  player: {at: [0, 0], facing: 0, skills: [hands]}
nodes: [animator, ball, avatar_publisher, muscles, markers]
sensors: {demo: demo_hands, leap: leap, camera: camera, mouse: mouse_hands, poses: pose_hands, file: hand_recording}
inputs: [tracked_hands, joy, move, command, push]
bindings: hands
