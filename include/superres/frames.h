/* The input of a merge. The rules for errors, structs and threads are in superres.h. */
#ifndef SUPERRES_FRAMES_H
#define SUPERRES_FRAMES_H

#include <superres/types.h>

typedef struct superres_frames superres_frames;

enum { SUPERRES_RED = 0, SUPERRES_GREEN = 1, SUPERRES_BLUE = 2 };
enum { SUPERRES_MAX_PATTERN = 8 };

/* One frame, as 16-bit linear samples of its active area in sensor orientation. Whatever is unknown
 * is zero. */
typedef struct superres_frame_info {
    uint32_t size;
    int32_t width, height;
    int32_t channels;                      /* 1: a mosaic or monochrome; 3: interleaved RGB */
    int32_t pattern_width, pattern_height; /* of the mosaic; 0 without one */
    uint8_t pattern[SUPERRES_MAX_PATTERN * SUPERRES_MAX_PATTERN]; /* [y * pattern_width + x] */
    float black, white;                    /* sample values of no light and of clipping */
    float noise_scale[3], noise_offset[3]; /* variance = scale * signal + offset, white being 1 */
    float exposure_time;                   /* seconds */
    float f_number, iso;
    float neutral[3];       /* camera RGB of something grey */
    float xyz_to_camera[9]; /* row by row; all zero means that the samples are linear sRGB */
    int32_t orientation;    /* as in TIFF, 1 to 8 */
    double capture_time;    /* seconds since 1970 on the camera's clock */
    char camera[128];
    char encoding[64]; /* for people, such as "DNG, 14 bits, lossless JPEG tiles" */
} superres_frame_info;

/* An empty list. `listener` may be NULL; it hears of files passed over and of values replaced.
 * Fails with MEMORY. */
SUPERRES_API superres_status superres_frames_create(const superres_listener *listener,
                                                    superres_frames **frames,
                                                    superres_error *error);

/* Destroy the bursts made from these frames first. */
SUPERRES_API void superres_frames_destroy(superres_frames *frames);

/* From now on a frame that is in the list already, under whatever name, is not added again. There
 * is a warning either way. */
SUPERRES_API void superres_frames_skip_repeats(superres_frames *frames);

/* Reads the headers of a file, or of the pictures in a folder in name order; no file stays open.
 * Of a folder that holds raw files, only those are taken. A file with several frames adds them all,
 * named FILE#1 and so on; such a name adds that one.
 * Fails with INPUT or UNSUPPORTED, naming the file, and then adds nothing. With `skip_bad` such a
 * file is left out with a warning instead. */
SUPERRES_API superres_status superres_frames_add_path(superres_frames *frames, const char *path,
                                                      bool skip_bad, superres_error *error);

/* Calls `visit` with the path of each picture in a folder, in name order, damaged ones too. Passes
 * over sidecars, hidden files, subfolders, results of superres, and the JPEG of a raw and JPEG
 * pair. `listener` may be NULL. Fails with INPUT if the folder cannot be listed, or MEMORY. */
SUPERRES_API superres_status superres_list_pictures(const char *path,
                                                    const superres_listener *listener,
                                                    void (*visit)(void *user, const char *picture),
                                                    void *user, superres_error *error);

/* Borrows `samples` (`stride` bytes a row), which must outlive `frames` unchanged. Fails with
 * ARGUMENT or MEMORY. */
SUPERRES_API superres_status superres_frames_add_memory(superres_frames *frames,
                                                        const superres_frame_info *info,
                                                        const uint16_t *samples, size_t stride,
                                                        superres_error *error);

typedef enum superres_calibration {
    SUPERRES_DARK = 0, /* with the lens covered, at the frames' exposure time and ISO */
    SUPERRES_FLAT =
        1,            /* of even light, at their aperture; takes the place of their own gain maps */
    SUPERRES_BIAS = 2 /* with the lens covered, at the shortest time */
} superres_calibration;

/* Adds a file, or the pictures of a folder, as frames that correct the others in a merge. They are
 * not counted among those, and superres_frames_read does not apply them. superres_frames_check
 * refuses any that do not fit, and superres_frames_decode stacks them. Fails as
 * superres_frames_add_path does, or with ARGUMENT once they are stacked. */
SUPERRES_API superres_status superres_frames_add_calibration(superres_frames *frames,
                                                             superres_calibration kind,
                                                             const char *path,
                                                             superres_error *error);

/* Puts the frames in the order in which they were taken: by capture time, then by name, in which
 * "9" comes before "10". A merge follows motion in the list's order. Call it before a burst is made
 * of them; indices change. */
SUPERRES_API void superres_frames_sort(superres_frames *frames);

SUPERRES_API int32_t superres_frames_count(const superres_frames *frames);

/* The frame's path, or "frame N"; owned by `frames`. NULL for a bad index. */
SUPERRES_API const char *superres_frames_name(const superres_frames *frames, int32_t index);

/* The index of the frame that is this file or FILE#N, under whatever name; -1 if there is none. */
SUPERRES_API int32_t superres_frames_find(const superres_frames *frames, const char *path);

/* The levels of a camera maker's raw file may change once more in superres_frames_decode, which
 * measures them. Fails with ARGUMENT. */
SUPERRES_API superres_status superres_frames_describe(const superres_frames *frames, int32_t index,
                                                      superres_frame_info *info,
                                                      superres_error *error);

/* Whether the frames form a burst. Fails with INPUT, naming the odd one and the property. */
SUPERRES_API superres_status superres_frames_check(const superres_frames *frames,
                                                   superres_error *error);

/* Decodes compressed frames in parallel, into memory or, past `memory_limit` (as in
 * superres_context_options), into a temporary file. superres_burst_create does it otherwise; call
 * it to overlap decoding with other work. With `skip_bad`, damaged frames leave the list with a
 * warning, and later indices move down. Fails with INPUT, OUTPUT, MEMORY or CANCELLED. */
SUPERRES_API superres_status superres_frames_decode(superres_frames *frames, uint64_t memory_limit,
                                                    bool skip_bad, superres_error *error);

/* Copies the samples of `region` (NULL: all) to `samples`, `stride` bytes a row. Fails with
 * ARGUMENT, INPUT or MEMORY. */
SUPERRES_API superres_status superres_frames_read(const superres_frames *frames, int32_t index,
                                                  const superres_rect *region, uint16_t *samples,
                                                  size_t stride, superres_error *error);

#endif
