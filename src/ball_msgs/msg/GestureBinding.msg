# What a gesture asks for.
string label
string[] moves  # the first of these that the avatar knows is played
string push     # the way that it pushes the avatar, or empty
