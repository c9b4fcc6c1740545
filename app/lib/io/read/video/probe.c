#include "io/read/video/probe.h"

#include <stdlib.h>
#include <strings.h>

#include "io/read/exif.h"

static const char *find_value(const char *answer, const char *name)
{
    const size_t length = strlen(name);
    for (const char *line = answer; *line; line += strspn(line, "\n")) {
        const size_t key = strcspn(line, "=\n");
        if (line[key] == '=' && key > length && line[key - length - 1] == '.' &&
            strncasecmp(line + key - length, name, length) == 0)
            return line + key + 1;
        line += strcspn(line, "\n");
    }
    return NULL;
}

bool sr_probe_text(const char *answer, const char *name, char *text, size_t size)
{
    const char *at = find_value(answer, name);
    if (!at)
        return false;
    char plain[512];
    size_t length = 0;
    for (at += *at == '"'; !strchr("\"\r\n", *at) && length < sizeof plain; at++) {
        const bool is_escaped = at[0] == '\\' && at[1];
        at += is_escaped;
        plain[length++] = is_escaped && strchr("nr", *at) ? ' ' : *at;
    }
    sr_copy_text(text, size, plain, length);
    return true;
}

double sr_probe_number(const char *answer, const char *name)
{
    char text[40] = "";
    const char *at = text;
    sr_probe_text(answer, name, text, sizeof text);
    double value = sr_take_decimal(&at);
    if (*at == '/' || *at == ':') {
        at++;
        value /= sr_take_decimal(&at);
    }
    return isfinite(value) ? value : 0;
}

/* The code of ITU-T H.273 is the place of the name among `names`. */
static int code_of(const char *answer, const char *key, const char *names)
{
    char text[24] = "";
    sr_probe_text(answer, key, text, sizeof text);
    for (int code = 0; *names; code++) {
        const size_t length = strcspn(names, " ");
        if (length == strlen(text) && strncmp(names, text, length) == 0)
            return code;
        names += length + (names[length] == ' ');
    }
    return SR_CICP_UNSPECIFIED;
}

sr_color_claim sr_probe_color(const char *answer)
{
    return sr_cicp_claim(
        code_of(answer, "color_primaries",
                "- bt709 - - bt470m bt470bg smpte170m smpte240m - bt2020 - smpte431 smpte432"),
        code_of(answer, "color_transfer",
                "- - - - bt470m bt470bg - - linear - - - - - - - smpte2084 - arib-std-b67"));
}

/* Planes are taken as they are decoded. Any other layout ffmpeg is to turn into planes of RGB. */
static void read_layout(sr_planes *planes)
{
    static const struct {
        const char *name;
        int count, shift_x, shift_y;
    } layouts[] = {{"yuv420p", 3, 1, 1},  {"yuv422p", 3, 1, 0},  {"yuv444p", 3, 0, 0},
                   {"yuvj420p", 3, 1, 1}, {"yuvj422p", 3, 1, 0}, {"yuvj444p", 3, 0, 0},
                   {"gbrp", 3, 0, 0},     {"gray", 1, 0, 0}};
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        const size_t length = strlen(layouts[i].name);
        if (strncmp(planes->format, layouts[i].name, length) != 0)
            continue;
        char *end;
        const long bits = strtol(planes->format + length, &end, 10);
        if (planes->format[length] && (bits < 9 || bits > 16 || strcmp(end, "le") != 0))
            continue;
        planes->count = layouts[i].count;
        planes->shift_x = layouts[i].shift_x;
        planes->shift_y = layouts[i].shift_y;
        planes->bits = bits ? (int)bits : 8;
        return;
    }
    const bool is_deep = strstr(planes->format, "le") || strstr(planes->format, "be");
    snprintf(planes->format, sizeof planes->format, "%s", is_deep ? "gbrp16le" : "gbrp");
    planes->count = 3;
    planes->bits = is_deep ? 16 : 8;
}

superres_status sr_probe_planes(const char *answer, bool is_still, sr_planes *planes,
                                superres_error *error)
{
    enum { BT709 = 1, BT601 = 6, WIDEST_SD = 1279, TALLEST_SD = 576 };
    *planes = (sr_planes){0};
    if (!sr_probe_text(answer, "pix_fmt", planes->format, sizeof planes->format))
        return sr_unsupported(error, "it holds no video");
    /* The releases of FFmpeg that tell of a clean aperture also crop to it. */
    const double width = sr_probe_number(answer, "width") - sr_probe_number(answer, "crop_left") -
                         sr_probe_number(answer, "crop_right");
    const double height = sr_probe_number(answer, "height") - sr_probe_number(answer, "crop_top") -
                          sr_probe_number(answer, "crop_bottom");
    SR_TRY(sr_check_size(width, height, error));
    if (strcmp(planes->format, "unknown") == 0)
        return sr_unsupported(error, "it is damaged, or this FFmpeg has no decoder for it");
    planes->width = (int)width;
    planes->height = (int)height;
    read_layout(planes);

    const bool is_rgb = planes->format[1] == 'b';
    planes->matrix = code_of(answer, "color_space",
                             "- bt709 - - fcc bt470bg smpte170m smpte240m ycgco bt2020nc bt2020c");
    if (is_rgb)
        planes->matrix = SR_CICP_RGB;
    else if (planes->matrix == SR_CICP_UNSPECIFIED)
        planes->matrix = !is_still && (width > WIDEST_SD || height > TALLEST_SD) ? BT709 : BT601;
    const int range = code_of(answer, "color_range", "tv pc");
    planes->is_full_range = is_rgb || range == 1 || (range != 0 && planes->count == 1);
    char siting[16] = "";
    sr_probe_text(answer, "chroma_location", siting, sizeof siting);
    planes->chroma_x = strcmp(siting, "center") == 0 ? 0.5F : 0;
    planes->chroma_y = strcmp(siting, "topleft") == 0 ? 0 : 0.5F;
    return SUPERRES_OK;
}

/* The matrix is printed as "00000000: a b u 00000001: c d v"; a point goes to (ax + cy, bx + dy).
 */
static int orientation_of(const char *answer)
{
    char text[256] = "";
    sr_probe_text(answer, "displaymatrix", text, sizeof text);
    double m[4] = {1, 0, 0, 1};
    char *at = text;
    for (int row = 0; row < 2 && (at = strchr(at, ':')); row++) {
        m[2 * row] = (double)strtol(at + 1, &at, 10);
        m[2 * row + 1] = (double)strtol(at, &at, 10);
    }
    if (fabs(m[0]) >= fabs(m[1]))
        return m[0] >= 0 ? (m[3] >= 0 ? 1 : 4) : (m[3] >= 0 ? 2 : 3);
    return m[1] > 0 ? (m[2] > 0 ? 5 : 6) : (m[2] > 0 ? 8 : 7);
}

/* As it stands, or under the prefix of Android or Apple. */
static void read_tag(const char *answer, const char *name, char *text, size_t size)
{
    static const char *const prefixes[] = {"", "com_android_", "com_apple_quicktime_"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        char key[64];
        snprintf(key, sizeof key, "tags.%s%s", prefixes[i], name);
        sr_probe_text(answer, key, text, size);
    }
}

/* ISO 6709, as in +48.8577+002.2950+035.000/ */
static void read_position(const char *answer, sr_capture_tags *capture)
{
    char text[64] = "";
    read_tag(answer, "location", text, sizeof text);
    read_tag(answer, "location_ISO6709", text, sizeof text);
    const char *at = text;
    const double latitude = sr_take_decimal(&at), longitude = sr_take_decimal(&at);
    sr_set_position(capture, latitude, longitude, sr_take_decimal(&at));
}

/* ISO 8601. Apple states the local time and its zone; the container's own time is UTC. */
static void read_time(const char *answer, sr_capture_tags *capture)
{
    enum { DATE = 10, DATE_AND_TIME = 19 };
    char text[48] = "";
    read_tag(answer, "creation_time", text, sizeof text);
    read_tag(answer, "creationdate", text, sizeof text);
    if (strlen(text) < DATE_AND_TIME || strncmp(text, "1971", 4) < 0) /* a clock never set */
        return;
    text[DATE] = ' ';
    memcpy(capture->date_time, text, DATE_AND_TIME);
    const char *zone = strpbrk(text + DATE_AND_TIME, "+-Z");
    if (zone && *zone == 'Z')
        zone = "+0000";
    if (zone && strlen(zone) >= strlen("+0000"))
        snprintf(capture->time_zone, sizeof capture->time_zone, "%.3s:%.2s", zone,
                 zone + 3 + (zone[3] == ':'));
}

void sr_probe_capture(const char *answer, sr_frame *frame)
{
    sr_capture_tags *capture = &frame->capture;
    frame->info.orientation = orientation_of(answer);
    read_tag(answer, "manufacturer", capture->make, sizeof capture->make);
    read_tag(answer, "make", capture->make, sizeof capture->make);
    read_tag(answer, "model", capture->model, sizeof capture->model);
    read_tag(answer, "camera_lens_model", capture->lens, sizeof capture->lens);
    read_tag(answer, "artist", capture->notes.creators, sizeof capture->notes.creators);
    read_tag(answer, "copyright", capture->notes.rights, sizeof capture->notes.rights);
    read_position(answer, capture);
    read_time(answer, capture);
}
