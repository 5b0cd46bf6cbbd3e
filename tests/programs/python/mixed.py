"""Planted CPU times on paths of Python and compiled code. The argument picks which."""

import asyncio
import ctypes
import multiprocessing
import sys
import threading
import time

extension = ctypes.CDLL("./extension.so")


def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        for i in range(20000): i * i  # spins  # noqa: E701


def called_back():
    extension.compute(ctypes.c_double(0.3))
    spin(0.2)


def through_c():
    extension.call_back(ctypes.CFUNCTYPE(None)(called_back))


def generator():
    for _ in range(10):
        yield spin(0.02)


async def coroutine():
    for _ in range(10):
        await asyncio.sleep(0)
        spin(0.02)


def team():
    extension.in_team(ctypes.c_double(0.2))  # opens a team


def paths():
    through_c()
    sum(1 for _ in generator())
    asyncio.run(coroutine())
    team()
    thread = threading.Thread(target=spin, args=[0.2])
    thread.start()
    thread.join()


def hog():
    spin(0.6)


def victim():
    while holder.is_alive():
        time.sleep(0.001)


def gil():
    global holder
    holder = threading.Thread(target=hog)
    holder.start()
    victim()


def without_gil():
    threads = [threading.Thread(target=extension.compute, args=[ctypes.c_double(0.4)]) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))


def pool():
    with multiprocessing.get_context(sys.argv[2]).Pool(2) as workers:
        workers.map(spin, [0.3, 0.9], chunksize=1)


def advice():
    spin(0.6)
    extension.compute(ctypes.c_double(0.4))  # calls the extension
    import slow_module  # noqa: F401


if __name__ == "__main__":
    globals()[sys.argv[1]]()
