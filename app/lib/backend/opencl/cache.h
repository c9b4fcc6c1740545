/* What is remembered of a device from one start to the next, in a file in the user's cache. */
#ifndef SR_BACKEND_OPENCL_CACHE_H
#define SR_BACKEND_OPENCL_CACHE_H

#include "backend/opencl/devices.h"

typedef enum { SR_UNTRIED, SR_PASSED, SR_FAILED } sr_trial_verdict;

/* The head of the file, byte for byte. The compiled program follows. */
typedef struct {
    uint32_t version;
    uint32_t checksum; /* of all after it */
    char key[768];     /* the platform, device, driver and source that all else holds for */
    int32_t verdict;
    int32_t unfinished; /* trials that began and never ended, as when a driver crashes */
    uint64_t program_bytes;
    char problem[2048]; /* why it failed */
} sr_record_head;

typedef struct {
    sr_record_head head;
    unsigned char *program;
    char *path; /* NULL if the user has no cache */
} sr_device_record;

/* A file that is missing, damaged, or of another version or key gives an untried record. */
void sr_load_record(const sr_opencl_device *device, uint32_t source_checksum,
                    sr_device_record *record);

/* Fails with OUTPUT or MEMORY. */
superres_status sr_save_record(sr_device_record *record, superres_error *error);

void sr_free_record(sr_device_record *record);

#endif
