// Reads the command line and hands over to a command.
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/scene/kernel_trial.h"
#include "commands.h"
#include "common/messages.h"
#include "keys.h"

static int print_kernel(const Options *options)
{
    fputs(swell_scene_source(options->scene), stdout);
    return EXIT_SUCCESS;
}

static const struct {
    const char *usage, *help;
    int (*run)(const Options *options);
} commands[] = {
    [COMMAND_WINDOW] = {"[SCENE]", "open a window", run_window},
    [COMMAND_RENDER] = {"render [SCENE] -o FILE",
                        "make a picture, a film or a mesh, with no display", run_render},
    [COMMAND_CHECK] = {"check [SCENE]", "compare what OpenGL holds with a reference", run_check},
    [COMMAND_BENCH] = {"bench [SCENE]", "time frames and stages beside the classic loop",
                       run_bench},
    [COMMAND_DOCTOR] = {"doctor", "what this machine can do, why not more, and the fix",
                        run_doctor},
    [COMMAND_KERNEL] = {"kernel SCENE", "print a built-in kernel, to start your own from",
                        print_kernel},
    {"lab COMMAND", "coursework; see 'swell lab --help'", NULL},
};

static int print_help(void)
{
    puts("swell shows CUDA/OpenGL interop: a kernel writes vertices, and OpenGL draws "
         "them.\n\nUsage:");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  swell %-24s%s\n", commands[i].usage, commands[i].help);
    options_print_help();
    puts("\nIn the window:");
    for (size_t i = 0; i < control_count; i++)
        printf("  %-30s%s\n", controls[i].label, controls[i].help);
    puts("\nExit status: 0 done, 1 failed, 2 wrong usage.");
    return EXIT_SUCCESS;
}

static int print_version(void)
{
    puts("swell " SWELL_VERSION);
    return EXIT_SUCCESS;
}

static int run_command(int argc, char **argv)
{
    if (argc > 1 && g_str_equal(argv[1], "lab"))
        return run_lab(argc - 1, argv + 1);
    if (argc > 1 && g_str_equal(argv[1], TRIAL_COMMAND))
        return run_kernel_trial(argc, argv);

    Options options;
    if (!options_parse(&options, argv))
        return EXIT_USAGE;
    if (options.help)
        return print_help();
    if (options.version)
        return print_version();
    if (options.kernel && (options.json || options.csv) && options.command != COMMAND_KERNEL)
        reserve_stdout();
    return commands[options.command].run(&options);
}

// If stderr were closed, the first file to be opened would take its number, and our messages.
static void fill_closed_streams(void)
{
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
        if (fcntl(number, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

int main(int argc, char **argv)
{
    // Mesa's software renderer frees megabytes after each frame. Handing them back to the system,
    // only to fault them in again, would take a third of its time.
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);

    fill_closed_streams();
    int status = run_command(argc, argv);
    return status == EXIT_SUCCESS && !flush_result() ? EXIT_FAILURE : status;
}
