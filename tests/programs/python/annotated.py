"""Two regions of 0.2 s each, of which one ends in an exception, and work while measuring is paused."""

import contextlib
import time

import plumbline


def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(range(10000))


@plumbline.region("décoré")
def fails():
    spin(0.1)
    raise KeyError


def unseen():
    spin(0.1)


with plumbline.region("block"):
    spin(0.2)
for _ in range(2):
    with contextlib.suppress(KeyError):
        fails()
plumbline.stop()
unseen()
plumbline.start()
print("done")
