"""Only compiled code uses this module: see _turn.pxd."""
