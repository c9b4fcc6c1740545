/* Reading files and folders, and the nameless file that holds what memory cannot. A failure
 * describes the cause alone; the caller adds the name. */
#ifndef SR_BASE_INPUT_FILE_H
#define SR_BASE_INPUT_FILE_H

#include <superres/types.h>

typedef struct {
    uint64_t device, inode, size;
    int64_t modified_ns;
    bool is_folder;
} sr_file_identity;

/* Reads and writes name their position, so threads may share a file. */
typedef struct {
    int descriptor;
    const char *path; /* borrowed */
    sr_file_identity identity;
} sr_file;

/* Follows links. False if nothing is there. */
bool sr_file_identify(const char *path, sr_file_identity *identity);

/* Regular files only. Fails with INPUT. */
superres_status sr_file_open(const char *path, sr_file *file, superres_error *error);
void sr_file_close(sr_file *file);

bool sr_file_holds(const sr_file *file, uint64_t offset, uint64_t bytes);

/* All of `bytes`, or fails with INPUT. */
superres_status sr_file_read(const sr_file *file, uint64_t offset, void *to, size_t bytes,
                             superres_error *error);

/* An empty file on disk that vanishes once closed. Both fail with OUTPUT. */
superres_status sr_spill_create(sr_file *file, superres_error *error);
superres_status sr_spill_write(const sr_file *file, uint64_t offset, const void *from, size_t bytes,
                               superres_error *error);

typedef struct {
    char **paths;
    int count;
} sr_listing;

/* What a folder holds but for hidden names, in name order whatever the letter case. */
superres_status sr_list_folder(const char *folder, sr_listing *listing, superres_error *error);
void sr_listing_free(sr_listing *listing);

#endif
