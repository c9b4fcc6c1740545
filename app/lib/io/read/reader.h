/* What every file format provides: a header at once, and samples when they are needed. Samples are
 * 16-bit, of the active area, with one black and one white; those at or above white are clipped.
 * A reader's failure describes the cause alone; sr_blame adds the file's name. */
#ifndef SR_READ_READER_H
#define SR_READ_READER_H

#include "base/frame.h"
#include "base/status.h"
#include "io/read/watch.h"
#include "os/input_file.h"

/* docs/formats.md states these. */
enum {
    SR_MIN_SIDE = 16,
    SR_MAX_SIDE = 65535,
    SR_MAX_MEGAPIXELS = 1000,
    SR_MAX_FRAMES = 10000,
    SR_MAX_CLIP_FRAMES = 10000000,
    SR_MAX_DIRECTORIES = 64,
    SR_MAX_BLOCKS = 1 << 20,
    SR_MAX_OPCODES = 256,
    SR_MAX_TAG_BYTES = 16 << 20
};

enum { SR_BEST_DEFLATE_RATIO = 1032 };

#define sr_damaged(error, ...) sr_fail(error, SUPERRES_ERROR_INPUT, "damaged: " __VA_ARGS__)
#define sr_unsupported(error, ...) sr_fail(error, SUPERRES_ERROR_UNSUPPORTED, __VA_ARGS__)
#define sr_no_memory(error) sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory while reading")

/* Rows of finished samples in a file. */
typedef struct {
    uint64_t offset, stride; /* bytes; a stride of 0 means that there are no such rows */
    bool swapped;            /* not in this machine's byte order */
} sr_stored_rows;

typedef struct sr_header sr_header;

/* Fills `samples`, whose rows have no gaps. May correct the levels in `header`. */
typedef superres_status sr_decoder(const sr_file *file, sr_header *header, uint16_t *samples,
                                   sr_watch *watch, superres_error *error);

struct sr_header {
    sr_frame frame;               /* owns its shading */
    int frame_index, frame_count; /* within its file */
    sr_decoder *decode;
    struct sr_clip *clip;   /* that the frame is of, and which it holds; else NULL */
    sr_stored_rows plain;   /* set if the file needs no decoding */
    uint64_t scratch_bytes; /* what `decode` allocates, at most */
    bool is_result;         /* a picture that superres wrote */
    bool is_adobe_rgb;      /* by its EXIF tags */
    bool may_have_film;     /* of a format that phones write */
    char caveat[512];       /* what the user should know of such files; usually empty */
};

typedef enum {
    SR_NO_PICTURE, /* nothing that we know by its content */
    SR_RAW_PICTURE,
    SR_DEVELOPED_PICTURE,
    SR_VIDEO /* it has no header until a frame is chosen; see video/add.h */
} sr_picture_kind;

/* Knows the file by its content. `kind` is set even on failure, when `header` owns nothing. */
superres_status sr_read_header(const sr_file *file, int frame_index, sr_header *header,
                               sr_picture_kind *kind, superres_error *error);
void sr_header_free(sr_header *header);

/* Replaces values that are absurd or missing, and notes that in the caveat. */
void sr_header_repair(sr_header *header, bool expect_tags);
void sr_add_caveat(sr_header *header, const char *format, ...) SR_PRINTF(2);

superres_status sr_check_size(double width, double height, superres_error *error);
superres_status sr_check_block_size(double block_width, double block_height, int width, int height,
                                    superres_error *error);
superres_status sr_check_pattern(const superres_frame_info *info, superres_error *error);

/* For a decoder, which parses the file again: whether it found the size that `info` promised. */
superres_status sr_check_unchanged(const superres_frame_info *info, int64_t width, int64_t height,
                                   int channels, superres_error *error);

/* Puts `name` before the message of a failure that is the file's; returns `status`. */
superres_status sr_blame(const char *name, superres_status status, superres_error *error);

/* The colour of a sample: by the mosaic if there is one, else its plane. */
static inline int sr_color_at(const superres_frame_info *info, int x, int y, int plane)
{
    if (info->pattern_width == 0)
        return plane;
    return info->pattern[y % info->pattern_height * info->pattern_width + x % info->pattern_width];
}

static inline size_t sr_row_samples(const superres_frame_info *info)
{
    return (size_t)info->width * (size_t)info->channels;
}

static inline size_t sr_frame_bytes(const superres_frame_info *info)
{
    return sr_row_samples(info) * (size_t)info->height * sizeof(uint16_t);
}

#endif
