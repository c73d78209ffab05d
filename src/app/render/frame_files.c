#include "frame_files.h"

#include "common/files/output_guard.h"
#include "common/messages.h"
#include "common/options/values.h"

static const char *const extensions[] = {".png", ".gif", ".ply", ".bin", NULL};

bool frame_files_parse(FrameFiles *files, const char *output, SwellError *error)
{
    const char *extension = strrchr(output, '.');
    int format = 0;
    if (!extension || !parse_choice(extension, extensions, &format))
        return fail_with(error, SWELL_ERROR_ARGUMENT,
                         "cannot tell what to write from the name '%s': end it in .png, .gif, .ply "
                         "or .bin",
                         output);
    g_autofree char *first_name = numbered_name(output, 0);
    *files = (FrameFiles){.output = output, .format = format, .numbered = first_name != NULL};
    if (files->numbered && format == FORMAT_GIF)
        return fail_with(error, SWELL_ERROR_ARGUMENT,
                         "a GIF holds all its frames: take the %%d out of '%s'", output);
    return true;
}

bool frame_files_hold_pictures(const FrameFiles *files)
{
    return files->format == FORMAT_PNG || files->format == FORMAT_GIF;
}

static char *name_of_frame(const FrameFiles *files, int frame)
{
    return files->numbered ? numbered_name(files->output, frame) : g_strdup(files->output);
}

bool frame_files_start(FrameFiles *files, int frames, SwellError *error)
{
    files->frames = frames;
    files->first = files->numbered || files->format == FORMAT_GIF ? 0 : frames - 1;

    enum { MOST_NAMES = 10000 }; // after these, file_begin still refuses an input
    for (int frame = 0; frame < (files->numbered ? MIN(frames, MOST_NAMES) : 1); frame++) {
        g_autoptr(GError) failure = NULL;
        g_autofree char *name = name_of_frame(files, frame);
        if (!check_output(name, extensions[files->format], &failure))
            return fail_with(error, SWELL_ERROR_ARGUMENT, "%s", failure->message);
    }
    return frame_files_begin_frame(files, files->first, error);
}

bool frame_files_begin_frame(FrameFiles *files, int frame, SwellError *error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *name = name_of_frame(files, frame);
    if (!files->file)
        files->file = file_begin(name, &failure);
    return files->file || fail_for_file(error, failure);
}

bool frame_files_end_frame(FrameFiles *files, int frame, SwellError *error)
{
    show_progress("frames", frame + 1 - files->first, files->frames - files->first);
    bool more_to_come = !files->numbered && frame + 1 < files->frames;
    if (more_to_come && !file_has_failed(files->file))
        return true;
    g_autoptr(GError) failure = NULL;
    return file_finish(g_steal_pointer(&files->file), &failure) || fail_for_file(error, failure);
}
