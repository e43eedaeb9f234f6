"""File formats. Readers give a Rig or a Take; writers take one."""
