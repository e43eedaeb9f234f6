format: 1
description: Two jugglers pass six balls, and one of them can be you
players:
  player: {at: [0, 0], facing: 0, skills: [passing]}
  partner: {at: [2.4, 0], facing: 180, skills: [passing]}
nodes: [animator, ball, avatar_publisher, markers]
sensors: {demo: demo_hands, leap: leap, camera: camera, mouse: mouse_hands, poses: pose_hands, file: hand_recording}
inputs: [tracked_hands, joy, move, command, push]
bindings: passing
parameters: {sensor: none}
