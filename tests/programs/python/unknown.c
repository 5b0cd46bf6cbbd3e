// Looks like a Python of a version that nobody knows yet.
#include "../burn.h"

const unsigned long Py_Version = 0x036300F0;

__attribute__((noipa)) void _PyEval_EvalFrameDefault(void) { burn(0.2); }  // NOLINT

int main(void) { _PyEval_EvalFrameDefault(); }
