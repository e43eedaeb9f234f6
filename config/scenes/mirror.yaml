format: 1
description: The avatar follows your whole body, and your mime plays a ball
players:
  player: {at: [0, 0], facing: 0, skills: [mirror]}
nodes: [animator, ball, avatar_publisher, markers]
sensors: {demo: demo_body, webcam: webcam, vmc: vmc, file: take_player}
inputs: [tracked_body, move, command, push]
