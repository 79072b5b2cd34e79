"""Ctrl-C, as a real signal to another process."""

import signal
import subprocess
import sys
import time

import pytest

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")


def last_words(code, within):
    """What a program prints, if it is interrupted a moment after its first line."""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        try:
            child.stdout.readline()
            time.sleep(0.4)
            child.send_signal(signal.SIGINT)
            return child.communicate(timeout=within)[0].split()
        finally:
            child.kill()
