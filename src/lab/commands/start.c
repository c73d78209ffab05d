// `swell lab start`: writes out a lab's files, but never over one that is there.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/files/files.h"
#include "common/messages.h"
#include "lab.h"
#include "lab/catalogue/built_in.h"
#include "lab/catalogue/portable_host.h"

typedef struct Handout {
    const LabOptions *options;
    json_t *written, *kept;
} Handout;

static bool hand_out(const char *name, GBytes *contents, void *data)
{
    const Handout *handout = data;
    g_autofree char *path = g_build_filename(handout->options->lab->name, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777); // if this fails, so does the next step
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
    if (!visit_built_in(folder, hand_out, &handout) ||
        !visit_portable_host(lab, hand_out, &handout)) {
        if (!was_there)
            rmdir(lab->name); // which spares it if some files were written
        json_decref(summary);
        return EXIT_FAILURE;
    }
    if (options->json)
        return print_json(summary) ? EXIT_SUCCESS : EXIT_FAILURE;
    json_decref(summary);
    printf("\nRead %s/README.md. To see how you are doing:\n  swell lab check %s.cu\n", lab->name,
           lab->exercises[0].id);
    return EXIT_SUCCESS;
}
