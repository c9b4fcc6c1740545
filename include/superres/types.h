/* Statuses, images and callbacks. The rules for errors, structs and threads are in superres.h. */
#ifndef SUPERRES_TYPES_H
#define SUPERRES_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __ELF__
#define SUPERRES_VISIBLE __attribute__((visibility("default")))
#else
#define SUPERRES_VISIBLE
#endif

#ifdef __cplusplus
#define SUPERRES_API extern "C" SUPERRES_VISIBLE
#else
#define SUPERRES_API SUPERRES_VISIBLE
#endif

typedef enum superres_status {
    SUPERRES_OK = 0,
    SUPERRES_ERROR_ARGUMENT = 1,    /* a value out of range, or a call out of order */
    SUPERRES_ERROR_INPUT = 2,       /* a frame is unreadable, damaged or does not fit the others */
    SUPERRES_ERROR_UNSUPPORTED = 3, /* a sound file of a kind that cannot be merged */
    SUPERRES_ERROR_OUTPUT = 4,      /* the result cannot or may not be written */
    SUPERRES_ERROR_DEVICE = 5,      /* the GPU or its driver */
    SUPERRES_ERROR_MEMORY = 6,
    SUPERRES_CANCELLED = 7 /* the listener asked; the object stays usable */
} superres_status;

typedef struct superres_error {
    superres_status status;
    char message[2044]; /* the cause and the remedy; control characters in names are escaped */
} superres_error;

typedef struct superres_rect {
    int32_t x, y, width, height;
} superres_rect;

typedef enum superres_format {
    SUPERRES_RGB16 = 0,     /* 3 x uint16_t */
    SUPERRES_RGB8 = 1,      /* 3 x uint8_t */
    SUPERRES_RGB_FLOAT = 2, /* 3 x float; white is 1, and linear colour may exceed it */
    SUPERRES_RGBA8 = 3      /* 4 x uint8_t, opaque */
} superres_format;

/* A view of interleaved pixels that somebody else owns. */
typedef struct superres_image {
    void *pixels;
    size_t stride; /* bytes from one row to the next */
    int32_t width, height;
    superres_format format;
} superres_image;

typedef enum superres_severity {
    SUPERRES_NOTE = 0,   /* a choice that the user may want to know of */
    SUPERRES_WARNING = 1 /* the result may not be what the user expects */
} superres_severity;

/* Either callback may be NULL. Both are called only on the thread that made the library call, and
 * must not call back into the same object. */
typedef struct superres_listener {
    void *user;
    /* `fraction` runs from 0 to 1 within each activity. Return false to cancel. */
    bool (*progress)(void *user, const char *activity, double fraction);
    void (*message)(void *user, superres_severity severity, const char *text);
} superres_listener;

/* "MAJOR.MINOR.PATCH" of the library in use; static storage. */
SUPERRES_API const char *superres_version(void);

/* Bytes of one pixel; 0 for an unknown format. */
SUPERRES_API size_t superres_pixel_size(superres_format format);

#endif
