description: Pose and perform by dragging with several fingers
nodes: [touch_animator, ball, avatar_publisher, markers]
sensors: {demo: demo_touches, pad: pad, phone: pad, mouse: pad}
inputs: [touches, joy, move, command, push]
parameters: {handles: true}
