"""A pytest plugin that works round a fault of Wine's, so that process pools can be tested there."""

from concurrent.futures.process import _ThreadWakeup


def wake_with_a_byte(self):
    if not self._closed:
        self._writer.send_bytes(b"!")


def pytest_configure():
    # A pool wakes itself with an empty message, which it then waits for in vain under Wine.
    _ThreadWakeup.wakeup = wake_with_a_byte
