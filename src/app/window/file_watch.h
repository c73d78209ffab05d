// Notices when a file is saved.
#pragma once

typedef struct FileWatch FileWatch;

// `on_saved` is called from GLib's main loop, once the editor has finished writing. Start the watch
// before the file is first read, so that no change is missed.
FileWatch *file_watch_start(const char *path, void (*on_saved)(void *data), void *data);
void file_watch_stop(FileWatch *watch);
