"""A person's whole body drives the avatar, and their mime plays a ball."""
