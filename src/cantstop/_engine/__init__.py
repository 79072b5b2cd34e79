"""The rules and the seeded dice, on C structs. Nothing here touches a Python object."""
