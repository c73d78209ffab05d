// For when a kernel has crashed or will never return, and the program cannot end as it should.
#pragma once

// From now on the signal says the message, removes any half-written file, and exits with 1.
void set_crash_message(int signal_number, const char *message);
