format: 1
urdf: package://example-robot-data/robots/talos_data/robots/talos_reduced.urdf
# The position controllers of PAL's talos_controller_configuration, without those of the grippers.
joints:
  torso_controller: [torso_1_joint, torso_2_joint]
  head_controller: [head_1_joint, head_2_joint]
  left_arm_controller: [arm_left_1_joint, arm_left_2_joint, arm_left_3_joint, arm_left_4_joint, arm_left_5_joint, arm_left_6_joint, arm_left_7_joint]
  right_arm_controller: [arm_right_1_joint, arm_right_2_joint, arm_right_3_joint, arm_right_4_joint, arm_right_5_joint, arm_right_6_joint, arm_right_7_joint]
  left_leg_controller: [leg_left_1_joint, leg_left_2_joint, leg_left_3_joint, leg_left_4_joint, leg_left_5_joint, leg_left_6_joint]
  right_leg_controller: [leg_right_1_joint, leg_right_2_joint, leg_right_3_joint, leg_right_4_joint, leg_right_5_joint, leg_right_6_joint]
