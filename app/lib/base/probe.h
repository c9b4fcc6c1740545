/* Questions to the file system, for diagnoses. */
#ifndef SR_BASE_PROBE_H
#define SR_BASE_PROBE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { SR_PATH_MISSING, SR_PATH_DENIED, SR_PATH_WRITABLE } sr_path_state;

sr_path_state sr_probe_path(const char *path);

/* Whether the folder can be written to, or else made along with its parents. */
bool sr_probe_folder_writable(const char *path);

/* Without its line end; empty when the file cannot be read. */
void sr_probe_first_line(const char *path, char *line, size_t size);

#endif
