/* Takes the place of the system's syncs, through LD_PRELOAD. faults.rs says what each variable does. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int calls, failed;

static int is_due(const char *fault) { return getenv(fault) && calls >= atoi(getenv(fault)); }

int fsync(int file) {
    char link[64], path[4096] = {0};
    sprintf(link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) < 0) return -1;
    ++calls;
    if (is_due("KILL")) raise(SIGKILL);
    if (is_due("HANG_UP")) raise(SIGHUP);
    if (is_due("FULL")) return errno = ENOSPC, -1;
    if (getenv("FAIL") && strstr(path, getenv("FAIL")) && lseek(file, 0, SEEK_END) > 500 && !failed++) return errno = EIO, -1;
    return 0;
}

int fdatasync(int file) { return fsync(file); }
