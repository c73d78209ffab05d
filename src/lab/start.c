// The commands that hand things out: list, rules and start.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/files.h"
#include "app/messages.h"
#include "built_in.h"
#include "lab.h"
#include "report.h"

static int finish_with(json_t *object, const LabOptions *options)
{
    if (options->json)
        return print_json(object) ? EXIT_SUCCESS : EXIT_FAILURE;
    json_decref(object);
    return EXIT_SUCCESS;
}

int lab_list(const LabOptions *options)
{
    json_t *labs = json_array();
    for (guint i = 0; i < all_labs()->len; i++) {
        const Lab *lab = all_labs()->pdata[i];
        json_t *ids = json_array();
        for (int j = 0; j < lab->exercise_count; j++)
            json_array_append_new(ids, json_string(lab->exercises[j].id));
        json_array_append_new(labs, json_pack("{ss ss si si so}", "name", lab->name, "title",
                                              lab->title, "minutes", lab->minutes, "max_score",
                                              lab->points, "exercises", ids));
        if (!options->json)
            printf("%-19s %3d min %3d points  %s\n", lab->name, lab->minutes, lab->points,
                   lab->title);
    }
    return finish_with(json_pack("{so}", "labs", labs), options);
}

int lab_rules(const LabOptions *options)
{
    json_t *list = json_array();
    g_autoptr(GString) text = g_string_new(NULL);
    for (const RuleText *rule = rules + 1; rule < rules + RULE_COUNT; rule++) {
        json_array_append_new(list, json_pack("{ss ss ss}", "name", rule->name, "why", rule->why,
                                              "hint", rule->hint));
        g_string_append_printf(text, "%s\n", rule->name);
        append_wrapped(text, 4, "Why:  ", rule->why);
        append_wrapped(text, 4, "Hint: ", rule->hint);
    }
    if (!options->json)
        fputs(text->str, stdout);
    return finish_with(json_pack("{so}", "rules", list), options);
}

typedef struct Handout {
    const LabOptions *options;
    json_t *written, *kept;
} Handout;

static bool hand_out(const char *name, GBytes *contents, void *data)
{
    const Handout *handout = data;
    g_autofree char *path = g_build_filename(handout->options->lab->name, name, NULL);
    // Creating it is the one sure test that nothing is there, not even a link to nowhere.
    int claim = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim < 0 && errno != EEXIST)
        return complain("cannot write %s: %s", path, g_strerror(errno));
    if (claim >= 0) {
        close(claim);
        g_autoptr(GError) error = NULL;
        if (!file_save(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents),
                       &error)) {
            unlink(path);
            return complain("%s", error->message);
        }
    }
    json_array_append_new(claim < 0 ? handout->kept : handout->written, json_string(path));
    if (!handout->options->json)
        printf(claim < 0 ? "kept  %s, which is already there\n" : "wrote %s\n", path);
    return true;
}

int lab_start(const LabOptions *options)
{
    const Lab *lab = options->lab;
    bool was_there = g_file_test(lab->name, G_FILE_TEST_EXISTS);
    if (g_mkdir_with_parents(lab->name, 0777) != 0)
        return !complain("cannot make the folder %s: %s; start in a folder that you may write to",
                         lab->name, g_strerror(errno));
    Handout handout = {options, json_array(), json_array()};
    json_t *summary =
        json_pack("{ss so so}", "lab", lab->name, "written", handout.written, "kept", handout.kept);
    g_autofree char *folder = g_strconcat("/source/labs/", lab->name, NULL);
    if (!visit_built_in(folder, hand_out, &handout)) {
        if (!was_there)
            rmdir(lab->name); // which spares it if some files were written
        json_decref(summary);
        return EXIT_FAILURE;
    }
    if (!options->json)
        printf("\nRead %s/README.md. To see how you are doing:\n  swell lab check %s.cu\n",
               lab->name, lab->exercises[0].id);
    return finish_with(summary, options);
}
