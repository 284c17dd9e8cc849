/* An outside bot that answers with the first legal move. It is in C, so that it can be compiled for Windows too. */

#include <stdio.h>
#include <string.h>

int main(void) {
    static char request[1 << 16];
    const char *list = "\"legal\":[\"";
    while (fgets(request, sizeof request, stdin)) {
        const char *move = strstr(request, list) + strlen(list);
        printf("%.*s\n", (int)strcspn(move, "\""), move);
        fflush(stdout);
    }
    return 0;
}
