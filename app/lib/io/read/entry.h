/* One frame of a list. */
#ifndef SR_READ_ENTRY_H
#define SR_READ_ENTRY_H

#include "io/read/reader.h"

/* Its samples are in memory, in its own file (header.plain), in the spill, or not yet decoded. */
typedef struct {
    char *name; /* as it was given; FILE#N for frame N, from 1, of a file that has several */
    char *path; /* absolute, so that the working folder may change; NULL for a frame in memory */
    sr_header header;
    sr_file_identity identity;
    uint32_t probe; /* a checksum of the middle of the file */
    const uint16_t *samples;
    size_t stride;     /* of `samples`, in bytes */
    uint16_t *decoded; /* `samples`, if they are ours to free */
    sr_stored_rows spilled;
    bool is_calibrated; /* its header tells of the calibration */
    float dark_share;   /* how many times the dark's excess over the bias it holds */
    bool is_moment;     /* of its clip, that was asked for */
} sr_entry;

/* Reads the header of a file's frame `index`. Free the entry whatever the result. */
superres_status sr_entry_read(const char *path, int index, sr_entry *entry, sr_picture_kind *kind,
                              superres_error *error);
void sr_entry_free(sr_entry *entry);

/* For a name of the form FILE#N at which nothing is: FILE, to be freed, and N - 1. Else NULL. */
char *sr_split_frame_name(const char *name, int *index);

/* Whether this is what ExifTool kept of a file that it has tagged, and which file that is. */
bool sr_is_backup(const char *path, sr_file_identity *tagged);

/* Opens the entry's file, unless that has changed since its header was read. */
superres_status sr_entry_open(const sr_entry *entry, sr_file *file, superres_error *error);

/* Decodes the entry's file, with `header` as the header that may be corrected. */
superres_status sr_entry_decode(const sr_entry *entry, sr_header *header, uint16_t *samples,
                                sr_watch *watch, superres_error *error);

/* Whether both are the same frame of files with the same bytes. */
bool sr_entry_is_copy(const sr_entry *a, const sr_entry *b);

#endif
