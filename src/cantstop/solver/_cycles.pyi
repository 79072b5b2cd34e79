"""Only compiled code uses this module: see _cycles.pxd."""
