"""The rules and the dice again, for many games at once in vector lanes."""
