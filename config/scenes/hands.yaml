description: Juggle with your own hands, and see the arm muscles work
nodes: [hand_animator, ball, avatar_publisher, muscles, markers]
sensors: {demo: demo_hands, leap: leap, camera: camera, mouse: "", poses: pose_hands, file: hand_recording}
inputs: [tracked_hands, joy, move, command, push]
parameters: {}
