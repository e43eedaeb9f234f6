format: 1
urdf: package://pybullet_data/franka_panda/panda.urdf
links: {tool: panda_grasptarget}
# The gripper lies level and points ahead, like a hand held out.
rest: {panda_joint2: -0.5, panda_joint4: -2.3, panda_joint6: 3.37, panda_joint7: 0.785, panda_finger_joint1: 0.02}
acceleration: 15
scale: 0.6
workspace: [[0.35, -0.35, 0.35], [0.8, 0.35, 1.05]]
# The fingers hold a table-tennis bat by its handle. They point 30 degrees down, so that the arm plays near the height
# of its shoulder, where it is quickest upward.
paddle: {link: panda_grasptarget, centre: [0.0575, 0, 0.0996], normal: [0.866, 0, -0.5], home: [0.72, 0, 0.55], radius: 0.09, mass: 0.18}
# Those of panda_arm_controller. The fingers have a controller of their own.
joints: [panda_joint1, panda_joint2, panda_joint3, panda_joint4, panda_joint5, panda_joint6, panda_joint7]
