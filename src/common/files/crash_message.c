#include "crash_message.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files.h"

static const char *lines[NSIG]; // made in advance, since a signal handler may not call printf

static void say_and_exit(int number)
{
    file_remove_draft(); // NOLINT(bugprone-signal-handler): it calls unlink alone
    (void)!write(STDERR_FILENO, lines[number], strlen(lines[number]));
    _exit(EXIT_FAILURE);
}

void set_crash_message(int signal_number, const char *message)
{
    g_autofree char *line = g_strdup_printf("swell: %s\n", message);
    lines[signal_number] = g_intern_string(line);
    signal(signal_number, say_and_exit);
}
