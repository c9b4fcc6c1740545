/* Neutral greys, which leave the judging of colour to the picture, and one accent. */
#ifndef SR_VIEWER_THEME_H
#define SR_VIEWER_THEME_H

#include <stdint.h>

typedef uint32_t sr_ink; /* 0xRRGGBBAA, not premultiplied */

#define SR_INK_BACKDROP 0x161616FFU
#define SR_INK_PANEL 0x272727FFU
#define SR_INK_WELL 0x1B1B1BFFU
#define SR_INK_RULE 0x0E0E0EFFU
#define SR_INK_GRID 0xFFFFFF18U
#define SR_INK_BUTTON 0x3B3B3BFFU
#define SR_INK_HOVER 0xFFFFFF1CU
#define SR_INK_TRACK 0x505050FFU
#define SR_INK_SHADE 0x000000C0U

#define SR_INK_TEXT 0xE8E8E8FFU
#define SR_INK_QUIET 0xA8A8A8FFU
#define SR_INK_DISABLED 0x707070FFU
#define SR_INK_WHITE 0xFFFFFFFFU

#define SR_INK_ACCENT 0x3574C4FFU
#define SR_INK_FOCUS 0x7DB4FAFFU
#define SR_INK_CHOSEN 0x233B5CFFU
#define SR_INK_GOOD 0x8FE09AFFU
#define SR_INK_MARK 0xFFD84DFFU
#define SR_INK_ALERT 0xFF9088FFU
#define SR_INK_ERROR 0x7A2420F8U
#define SR_INK_WARNING 0x5E4710F8U

enum { SR_CORNER_RADIUS = 4 };

#endif
