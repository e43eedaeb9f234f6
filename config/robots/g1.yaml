format: 1
urdf: package://example-robot-data/robots/g1_description/urdf/g1_29dof_rev_1_0.urdf
