"""sample_cost.c under some Python frames: deep_python.py DEPTH [HZ]"""

import ctypes
import sys


def descend(depth: int) -> None:
    if depth > 2:
        return descend(depth - 1)
    words = [b"sample_cost", b"0", *(word.encode() for word in sys.argv[2:])]
    ctypes.PyDLL("./sample_cost.so").main(len(words), (ctypes.c_char_p * len(words))(*words))


descend(int(sys.argv[1]))
