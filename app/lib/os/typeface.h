/* The system's own fonts. In the target superres_desktop, which the library does without. */
#ifndef SR_OS_TYPEFACE_H
#define SR_OS_TYPEFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { SR_SANS, SR_SANS_BOLD, SR_MONOSPACE, SR_TYPEFACE_COUNT } sr_typeface_kind;

typedef struct {
    void *bytes; /* a TrueType or OpenType file */
    size_t size;
    int index; /* of the face in that file */
} sr_typeface;

/* Fills zeroed `faces`; false if one is missing. The caller frees the bytes whatever the result. */
bool sr_load_typefaces(sr_typeface faces[SR_TYPEFACE_COUNT]);

/* The same for any installed font that has this Unicode character. */
bool sr_load_typeface_with(uint32_t character, sr_typeface *face);

#endif
