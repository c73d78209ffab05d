// `swell lab bundle`: an autograder for Gradescope. It carries swell's source and builds it there,
// since a program built here might not suit that image's libraries, or its processor.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zip.h>

#include "common/files/files.h"
#include "common/files/output_guard.h"
#include "common/messages.h"
#include "common/options/command_line.h"
#include "lab.h"
#include "lab/catalogue/built_in.h"
#include "lab/marking/feedback.h"

typedef struct Bundle {
    zip_t *zip;
    const char *prefix;
    mode_t mode;
} Bundle;

static bool add_file(const char *path, GBytes *contents, void *data)
{
    const Bundle *bundle = data;
    size_t size;
    const void *bytes = g_bytes_get_data(contents, &size);
    g_autofree char *name = g_strconcat(bundle->prefix, path, NULL);
    zip_source_t *source = zip_source_buffer(bundle->zip, g_memdup2(bytes, size), size, true);
    zip_int64_t index = source ? zip_file_add(bundle->zip, name, source, 0) : -1;
    const time_t long_ago = 1000000000; // so that no time zone puts it in make's future
    return index >= 0 && zip_file_set_mtime(bundle->zip, index, long_ago, 0) == 0 &&
           zip_file_set_external_attributes(bundle->zip, index, 0, ZIP_OPSYS_UNIX,
                                            (S_IFREG | bundle->mode) << 16) == 0;
}

static GBytes *make_zip(const Lab *lab)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, false, NULL);
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    zip_source_keep(memory);
    g_autoptr(GBytes) name = g_bytes_new_static(lab->name, strlen(lab->name));
    zip_stat_t whole;
    bool made = visit_built_in("/source/src/lab/gradescope", add_file, &(Bundle){zip, "", 0755}) &&
                add_file("lab-name", name, &(Bundle){zip, "", 0644}) &&
                visit_built_in("/source", add_file, &(Bundle){zip, "swell/", 0755}) &&
                zip_close(zip) == 0 && zip_source_stat(memory, &whole) == 0 &&
                zip_source_open(memory) == 0;
    if (!made)
        g_error("out of memory"); // nothing else can go wrong with files that are built in
    void *bytes = g_malloc(whole.size);
    zip_source_read(memory, bytes, whole.size);
    zip_source_close(memory);
    zip_source_free(memory);
    return g_bytes_new_take(bytes, whole.size);
}

// A student's zip is told from an earlier bundle by what it holds.
static bool check_bundle_name(const char *path, GError **error)
{
    zip_t *zip =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? zip_open(path, ZIP_RDONLY, NULL) : NULL;
    bool is_bundle = zip && zip_name_locate(zip, "lab-name", 0) >= 0;
    if (zip)
        zip_discard(zip);
    return is_bundle || check_output(path, NULL, error);
}

int lab_bundle(const LabOptions *options)
{
    g_autofree char *usual = g_strconcat(options->lab->name, "-autograder.zip", NULL);
    const char *path = options->output ? options->output : usual;
    if (!options->output && g_file_test(path, G_FILE_TEST_EXISTS))
        return !complain("%s is already there; name it with -o to replace it", path);
    g_autoptr(GError) error = NULL;
    if (!check_bundle_name(path, &error)) {
        fail_for(error);
        return EXIT_USAGE;
    }

    g_autoptr(GBytes) zip = make_zip(options->lab);
    if (!file_save(path, g_bytes_get_data(zip, NULL), g_bytes_get_size(zip), &error))
        return fail_for(error);
    if (options->json)
        return !print_json(json_pack("{ss so so}", "lab", options->lab->name, "file",
                                     json_text(path), "max_score",
                                     json_points(options->lab->points)));
    printf("wrote %s\nUpload it as the autograder of a programming assignment worth %g points, on "
           "Ubuntu 22.04 or later.\n",
           path, options->lab->points);
    return EXIT_SUCCESS;
}
