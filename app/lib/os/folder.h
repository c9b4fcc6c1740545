/* Listing and making folders. */
#ifndef SR_OS_FOLDER_H
#define SR_OS_FOLDER_H

#include <superres/types.h>

typedef struct {
    char **paths;
    int count;
} sr_listing;

/* What a folder holds but for hidden names, in name order whatever the letter case. A failure
 * describes the cause alone; the caller adds the name. */
superres_status sr_list_folder(const char *folder, sr_listing *listing, superres_error *error);

/* Drives, and mounted cards and disks. Leaves out what it cannot read. */
void sr_list_volumes(sr_listing *listing);

/* Takes over `path`, which was allocated. False if that is NULL or memory runs out. */
bool sr_listing_add(sr_listing *listing, char *path);
void sr_listing_free(sr_listing *listing);

/* The user's own, to be freed; NULL if there is none. */
char *sr_home_folder(void);
/* Likewise, where programs keep what they can make again. */
char *sr_cache_folder(void);

/* Makes the folder and its missing parents, and checks that it takes files. Fails with OUTPUT. */
superres_status sr_make_folder(const char *folder, superres_error *error);

/* Whether that would succeed. */
bool sr_could_make_folder(const char *folder);

#endif
