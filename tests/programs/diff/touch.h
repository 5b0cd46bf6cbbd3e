// A cost that is exact and takes no time: with -e IO, the bytes that the caller writes.
#include <fcntl.h>
#include <unistd.h>

static char bytes[1 << 16];
static volatile long written;

#define TOUCH(count) written += (count) ? write(open("/dev/null", O_WRONLY), bytes, count) : 0
