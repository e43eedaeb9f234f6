format: 1
description: Pose and perform by dragging with several fingers
players:
  player: {at: [0, 0], facing: 0, skills: [touch]}
balls: [{kind: football}]
nodes: [animator, ball, avatar_publisher, markers]
sensors: {demo: demo_touches, pad: pad, phone: pad, mouse: pad}
inputs: [touches, joy, move, command, push]
parameters: {handles: true}
bindings: touch
