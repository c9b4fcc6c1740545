#include "backend/opencl/cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/status.h"
#include "os/folder.h"
#include "os/output_file.h"

enum { RECORD_VERSION = 1 };

static uint32_t add_text(uint32_t sum, const char *text)
{
    return (uint32_t)crc32_z(sum, (const Bytef *)text, strlen(text));
}

static uint32_t checksum_of(const sr_record_head *head, const unsigned char *program)
{
    const size_t skipped = offsetof(sr_record_head, key);
    const uLong sum = crc32_z(0, (const Bytef *)head + skipped, sizeof *head - skipped);
    return (uint32_t)(program ? crc32_z(sum, program, head->program_bytes) : sum);
}

/* One file for each device, so that a new driver or release leaves nothing behind. */
static char *path_for(const superres_opencl_info *info)
{
    char name[64], *folder = sr_cache_folder();
    snprintf(name, sizeof name, "superres/opencl-%08x.bin",
             (unsigned)add_text(add_text(0, info->platform), info->name));
    char *path = folder ? sr_path_join(folder, name) : NULL;
    free(folder);
    return path;
}

static void read_record(const sr_file *file, sr_device_record *record)
{
    sr_record_head head;
    if (sr_file_read(file, 0, &head, sizeof head, NULL) != SUPERRES_OK ||
        head.version != RECORD_VERSION ||
        memcmp(head.key, record->head.key, sizeof head.key) != 0 ||
        head.program_bytes != file->identity.size - sizeof head)
        return;
    unsigned char *program = malloc(head.program_bytes + 1);
    if (program &&
        sr_file_read(file, sizeof head, program, head.program_bytes, NULL) == SUPERRES_OK &&
        head.checksum == checksum_of(&head, program)) {
        head.problem[sizeof head.problem - 1] = '\0';
        record->head = head;
        record->program = program;
    } else {
        free(program);
    }
}

void sr_load_record(const sr_opencl_device *device, uint32_t source_checksum,
                    sr_device_record *record)
{
    const superres_opencl_info *info = &device->info;
    *record = (sr_device_record){.head.version = RECORD_VERSION, .path = path_for(info)};
    snprintf(record->head.key, sizeof record->head.key, "%s\n%s\n%s\nsuperres %s %08x\n",
             info->platform, info->name, info->driver, SR_VERSION, (unsigned)source_checksum);
    sr_file file;
    if (record->path && sr_file_open(record->path, &file, NULL) == SUPERRES_OK) {
        read_record(&file, record);
        sr_file_close(&file);
    }
}

/* Whatever has this name in our folder is ours to replace, however damaged. */
static sr_origin examine(const sr_file *file, uint64_t *digest)
{
    (void)file;
    *digest = 0;
    return SR_ORIGIN_OTHER;
}

superres_status sr_save_record(sr_device_record *record, superres_error *error)
{
    char *folder = record->path ? sr_path_folder(record->path) : NULL;
    superres_status status = folder ? sr_make_folder(folder, error)
                                    : sr_fail(error, SUPERRES_ERROR_OUTPUT, "there is no cache");
    free(folder);
    sr_output *file = NULL;
    if (status == SUPERRES_OK)
        status = sr_output_open(record->path, &file, error);
    if (status != SUPERRES_OK)
        return status;
    record->head.checksum = checksum_of(&record->head, record->program);
    sr_output_append(file, &record->head, sizeof record->head);
    sr_output_append(file, record->program, record->head.program_bytes);
    status = sr_output_publish(file, &(sr_permit){.examine = examine, .force = true}, error);
    sr_output_close(file);
    return status;
}

void sr_free_record(sr_device_record *record)
{
    free(record->program);
    free(record->path);
}
