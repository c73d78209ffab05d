// Reads the command line of `swell lab`.
#include <stdio.h>
#include <stdlib.h>

#include "app/commands.h"
#include "common/messages.h"
#include "lab.h"

typedef struct LabCommand {
    const char *name, *operands, *help;
    const char *options; // those that it takes besides --json and --help
    bool takes_lab;
    guint least, most; // operands after the lab
    int (*run)(const LabOptions *options);
} LabCommand;

static const LabCommand commands[] = {
    {"list", "", "the labs", "", false, 0, 0, lab_list},
    {"start", "NAME", "write a lab's handout and starters into ./NAME/", "", true, 0, 0, lab_start},
    {"check", "FILE...", "score your files, and explain what is wrong", "seed gpu picture", false,
     1, G_MAXUINT, lab_check},
    {"run", "FILE", "show your file in a window (drag; space, + - and q)", "gpu grid frames", false,
     1, 1, lab_run},
    {"time", "FILE", "measure what one frame costs", "gpu grid", false, 1, 1, lab_time},
    {"rules", "", "every rule that a check knows", "", false, 0, 0, lab_rules},
    {"grade", "NAME SUBMISSION...", "score a class's files, folders or zips, into a CSV",
     "seed output jobs in-container gradescope", true, 1, G_MAXUINT, lab_grade},
    {"bundle", "NAME", "write an autograder zip for Gradescope", "output", true, 0, 0, lab_bundle},
};

// The options that need parsing, as they were typed.
typedef struct Typed {
    char *seed, *grid, *frames, *jobs;
    gboolean help;
} Typed;

static void print_help(const GOptionEntry *entries)
{
    puts("Coursework in CUDA/OpenGL interop, checked on any machine: no GPU or toolkit is "
         "needed.\n\nUsage:");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  swell lab %s %-*s%s\n", commands[i].name, 26 - (int)strlen(commands[i].name),
               commands[i].operands, commands[i].help);
    puts("\nNAME is a lab's name or number.\n\nOptions:");
    for (const GOptionEntry *entry = entries; entry->description; entry++) {
        g_autofree char *usage =
            g_strdup_printf("%s--%s %s", entry->short_name ? "-o, " : "", entry->long_name,
                            entry->arg_description ? entry->arg_description : "");
        printf("  %-22s%s\n", usage, entry->description);
    }
    puts("\nExit status: 0 done, 1 failed or short of full marks in a check, 2 wrong usage.");
}

static const LabCommand *find_command(const char *name)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(name, commands[i].name))
            return &commands[i];
    }
    if (name)
        say("there is no command 'lab %s'; 'swell lab --help' lists them", name);
    else
        say("lab needs a command, such as 'swell lab list'; 'swell lab --help' has the others");
    return NULL;
}

static bool check_options(const LabCommand *command, const GOptionEntry *entries)
{
    g_auto(GStrv) taken = g_strsplit(command->options, " ", -1);
    for (const GOptionEntry *entry = entries; entry->description; entry++) {
        bool given = entry->arg == G_OPTION_ARG_NONE ? *(gboolean *)entry->arg_data
                                                     : *(char **)entry->arg_data != NULL;
        if (given && !g_str_equal(entry->long_name, "json") &&
            !g_strv_contains((const char *const *)taken, entry->long_name))
            return complain("lab %s does not take --%s; see 'swell lab --help'", command->name,
                            entry->long_name);
    }
    return true;
}

static bool parse_values(const Typed *typed, LabOptions *options)
{
    enum { MOST_SIDE = 8192, MOST_JOBS = 256 };
    guint64 seed = g_random_int();
    if (typed->seed && !g_ascii_string_to_unsigned(typed->seed, 10, 0, G_MAXUINT32, &seed, NULL))
        return complain("--seed takes a whole number from 0 to %u, not '%s'", G_MAXUINT32,
                        typed->seed);
    options->seed = (guint32)seed;
    Size *grid = &options->grid;
    if (typed->grid && (!parse_size(typed->grid, grid) || MIN(grid->width, grid->height) < 2 ||
                        MAX(grid->width, grid->height) > MOST_SIDE))
        return complain("--grid takes N or WxH, with sides from 2 to %d, not '%s'", MOST_SIDE,
                        typed->grid);
    if (typed->frames && !parse_count(typed->frames, &options->frames))
        return complain("--frames takes a whole number from 1, not '%s'", typed->frames);
    if (typed->jobs && (!parse_count(typed->jobs, &options->jobs) || options->jobs > MOST_JOBS))
        return complain("--jobs takes a whole number from 1 to %d, not '%s'", MOST_JOBS,
                        typed->jobs);
    return true;
}

static bool take_operands(const LabCommand *command, char **operands, LabOptions *options)
{
    guint count = g_strv_length(operands);
    if (count < command->takes_lab + command->least || count - command->takes_lab > command->most)
        return complain("usage: swell lab %s %s", command->name, command->operands);
    options->operands = operands + command->takes_lab;
    options->lab = command->takes_lab ? find_lab(operands[0]) : NULL;
    return options->lab || !command->takes_lab ||
           complain("there is no lab '%s'; 'swell lab list' names them", operands[0]);
}

static int dispatch(char **words, const GOptionEntry *entries, const Typed *typed,
                    LabOptions *options)
{
    if (typed->help) {
        print_help(entries);
        return EXIT_SUCCESS;
    }
    const LabCommand *command = find_command(words ? words[0] : NULL);
    if (!command || !check_options(command, entries) || !parse_values(typed, options) ||
        !take_operands(command, words + 1, options))
        return EXIT_USAGE;
    return command->run(options);
}

int run_lab(int argc, char **argv)
{
    LabOptions options = {0};
    Typed typed = {0};
    g_auto(GStrv) words = NULL;
    const GOptionArg flag = G_OPTION_ARG_NONE, text = G_OPTION_ARG_FILENAME; // bytes, as typed
    const GOptionEntry entries[] = {
        {"json", 0, 0, flag, &options.json, "print one JSON object", NULL},
        {"seed", 0, 0, text, &typed.seed, "check, grade: repeat a run's sizes and times", "N"},
        {"picture", 0, 0, text, &options.picture, "check: draw yours beside the right one",
         "FILE.png"},
        {"gpu", 0, 0, flag, &options.gpu, "check, run, time: use nvcc and real CUDA", NULL},
        {"grid", 0, 0, text, &typed.grid, "run, time: the size", "N|WxH"},
        {"frames", 0, 0, text, &typed.frames, "run: close after this many", "N"},
        {"output", 'o', 0, text, &options.output, "grade, bundle: where to write", "FILE"},
        {"jobs", 0, 0, text, &typed.jobs, "grade: files at once (default: one a core)", "N"},
        {"in-container", 0, 0, flag, &options.in_container,
         "grade: no sandbox, this being a throwaway container", NULL},
        {"gradescope", 0, 0, flag, &options.gradescope,
         "grade: one submission, as Gradescope's results.json", NULL},
        {"help", 'h', 0, flag, &typed.help, NULL, NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words, NULL, NULL},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);

    g_autoptr(GError) error = NULL;
    int status = EXIT_USAGE;
    if (g_option_context_parse(context, &argc, &argv, &error))
        status = dispatch(words, entries, &typed, &options);
    else
        say("%s; see 'swell lab --help'", error->message);
    for (const GOptionEntry *entry = entries; entry->description; entry++) {
        if (entry->arg == text)
            g_free(*(char **)entry->arg_data);
    }
    return status;
}

LabFile *open_lab_file(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LabFile) source = lab_file_read(path, &error);
    if (!source)
        say("cannot read %s: %s%s", path, error->message,
            g_file_test(path, G_FILE_TEST_IS_DIR) ? "; name the .cu files in it" : "");
    else if (!source->exercise_id)
        say("%s does not say which exercise it is: put back the starter's first line, such as "
            "'// swell exercise: 01-sixteen-points/points'",
            path);
    else if (!source->exercise)
        say("%s names the exercise %s, and there is none such; 'swell lab list' has them all", path,
            source->exercise_id);
    else
        return g_steal_pointer(&source);
    return NULL;
}

int fail_for(const GError *error)
{
    if (*error->message && !g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_INTR))
        say("%s", error->message);
    return EXIT_FAILURE;
}
