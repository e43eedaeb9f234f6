"""From any humanoid rig to the avatar, and back."""
