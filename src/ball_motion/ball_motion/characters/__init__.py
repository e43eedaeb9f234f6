"""A user's own skinned character, from GLB, glTF, VRM or FBX."""

from ball_motion.characters.character import Character, CharacterFile, NoMeshError, read_character

__all__ = ["Character", "CharacterFile", "NoMeshError", "read_character"]
