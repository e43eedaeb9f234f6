format: 1
urdf: package://example-robot-data/robots/ur_description/urdf/ur10_robot.urdf
links: {tool: tool0}
# The elbow is up, and the flange points ahead.
rest: {shoulder_pan_joint: -0.2, shoulder_lift_joint: -1.6, elbow_joint: 1.7, wrist_1_joint: -0.1, wrist_2_joint: 1.37, wrist_3_joint: 0}
acceleration: 10
scale: 0.85
workspace: [[0.45, -0.5, 0.2], [1.05, 0.5, 1.1]]
# A bat is bolted to the flange by its handle.
paddle: {link: tool0, centre: [0, 0, 0.16], normal: [0, 1, 0], home: [0.9, 0, 0.6], radius: 0.1, mass: 0.2}
# Those of scaled_joint_trajectory_controller.
joints: [shoulder_pan_joint, shoulder_lift_joint, elbow_joint, wrist_1_joint, wrist_2_joint, wrist_3_joint]
