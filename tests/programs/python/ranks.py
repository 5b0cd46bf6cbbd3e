"""NumPy and mpi4py. Rank 1 has three times the work of rank 0 in `parse`."""

import time

import numpy
from mpi4py import MPI


def parse(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(int(str(i)[-1]) for i in range(2000))


def smooth(grid, seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        grid[1:-1] = numpy.sqrt(grid[:-2] + grid[2:])  # smooths


world = MPI.COMM_WORLD
parse(0.3 * (1 + 2 * world.rank))
smooth(numpy.ones(10000), 0.5)
for _ in range(100):
    world.Allreduce(numpy.ones(1), numpy.ones(1))  # small
    world.Allreduce(numpy.ones(9), numpy.ones(9))  # large
