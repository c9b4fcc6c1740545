/* Names of files, and what stands at them. Paths are UTF-8 on Windows, and any bytes elsewhere.
 * A call that fails sets errno, on every system. */
#ifndef SR_OS_PATH_H
#define SR_OS_PATH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* What may stand between the parts of a path; the system's own comes first. '/' works anywhere. */
extern const char sr_separators[];
bool sr_is_separator(char character);

/* Bytes of the part that names no file: "/", "C:\" or "\\server\share\"; 0 if it is relative. */
size_t sr_path_root_length(const char *path);

/* The last part, within `path`; empty after a final separator. */
const char *sr_path_name(const char *path);

/* These three give a string to free, or NULL. */
/* Just `name` if `folder` is empty. */
char *sr_path_join(const char *folder, const char *name);
/* The folder that holds `path`; "." for a bare name. */
char *sr_path_folder(const char *path);
/* Absolute and free of links. Fails if nothing is there. */
char *sr_path_resolve(const char *path);

/* Where editors keep a picture's tags: IMG.XMP, IMG.xmp, IMG.CR3.XMP and IMG.CR3.xmp, of which a
 * later one wins. To be freed; NULL when memory runs out. */
enum { SR_SIDECAR_NAMES = 4 };
char *sr_sidecar_path(const char *picture, int index);

typedef struct {
    uint64_t device, inode, size;
    int64_t modified_ns; /* since 1970 */
    bool is_folder, is_regular, is_read_only;
} sr_file_identity;

/* These follow links, and give false if nothing is there. */
bool sr_file_identify(const char *path, sr_file_identity *identity);
bool sr_path_exists(const char *path);
bool sr_path_is_folder(const char *path);

bool sr_is_same_file(const sr_file_identity *a, const sr_file_identity *b);

/* Whether this process may write to the file, or make files in the folder. */
bool sr_path_is_writable(const char *path);

bool sr_file_remove(const char *path);

/* fopen for reading bytes, which takes any name on every system. */
FILE *sr_stream_open(const char *path);

/* Without its line end; empty when the file cannot be read. */
void sr_read_first_line(const char *path, char *line, size_t size);

/* An errno value in words. Thread-safe. */
const char *sr_error_text(int code);

#endif
