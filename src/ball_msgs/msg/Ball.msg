# What a ball is made of.
string kind          # `football` or `basketball`
float64 radius       # m
float64 mass         # kg
float64 restitution  # against the floor, 0 to 1
