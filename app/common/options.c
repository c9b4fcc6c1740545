#include "common/options.h"

#define AT(field) offsetof(sr_options, field)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    MERGING = SR_MERGE | SR_VIEW | SR_BATCH,
    COMPUTING = MERGING | SR_BENCH,
};

const char *const sr_backend_names[] = {"auto", "cuda", "cpu", "opencl", NULL};
const char *const sr_batch_formats[] = {"tiff", "tif", "png", "jpg", "jpeg", "dng", NULL};

const sr_option sr_option_table[] = {
    {"output", "FILE", SR_MERGE | SR_VIEW, SR_GROUP_COMMAND, &sr_path_value, AT(output),
     .letter = 'o', .help = "The picture to write: .tif, .tiff, .png, .jpg, .jpeg or .dng"},
    {"report", "FILE.json", SR_MERGE, SR_GROUP_COMMAND, &sr_path_value, AT(report),
     .help = "Write each frame's shift, roll, sharpness, exposure and share, and the burst's "
             "noise and coverage"},
    {"view", NULL, SR_MERGE, SR_GROUP_COMMAND, &sr_flag_value, AT(view),
     .help = "Open the result in the viewer"},

    {"output", "DIR", SR_BATCH, SR_GROUP_COMMAND, &sr_path_value, AT(output), .letter = 'o',
     .help = "The folder for the results; made if it is missing"},
    {"format", "FORMAT", SR_BATCH, SR_GROUP_COMMAND, &sr_choice_value, AT(batch.format),
     .choices = sr_batch_formats, .help = "Format and ending of the results (default tiff)"},
    {"suffix", "TEXT", SR_BATCH, SR_GROUP_COMMAND, &sr_text_value, AT(batch.suffix),
     .help = "Add this to each result's name, before its ending"},
    {"min-frames", "N", SR_BATCH, SR_GROUP_COMMAND, &sr_integer_value, AT(batch.min_frames),
     .least = 1, .most = 10000, .help = "Leave bursts of fewer frames alone (default 2)"},
    {"dry-run", NULL, SR_BATCH, SR_GROUP_COMMAND, &sr_flag_value, AT(batch.dry_run),
     .help = "Show the groups and the reasons for them; write nothing"},
    {"shard", "I/N", SR_BATCH, SR_GROUP_COMMAND, &sr_shard_value, AT(batch.shard),
     .help = "Merge only share I of N, counting from 1"},
    {"report", "FILE.json", SR_BATCH, SR_GROUP_COMMAND, &sr_path_value, AT(report),
     .help = "Write the summary, with a report of each burst"},

    {"dataset", "NAME", SR_SAMPLE | SR_BENCH, SR_GROUP_COMMAND, &sr_text_value, AT(bench.dataset),
     .help =
         "One built-in dataset: harbour (the sample), chart, night, motion, bracket, "
         "xtrans, depth, wind, shake, gale, dusk or stars; or [NAME:]PICTURE, a file as the scene"},
    {"size", "SIZE", SR_SAMPLE | SR_BENCH, SR_GROUP_COMMAND, &sr_text_value, AT(bench.size),
     .help = "Size of the built-in frames, such as 1920x1080 or 12MP (default 960x640, or 640x480 "
             "for bench); full is 20 "
             "frames of 4032x3024"},
    {"frames", "N", SR_SAMPLE | SR_BENCH, SR_GROUP_COMMAND, &sr_integer_value, AT(bench.frames),
     .least = 1, .most = 512, .help = "Frames in a built-in burst (default 12)"},
    {"repeats", "N", SR_BENCH, SR_GROUP_COMMAND, &sr_integer_value, AT(bench.repeats), .least = 1,
     .most = 1000, .help = "Warm runs to time (default 3 on the CPU, 9 on a GPU)"},
    {"times-only", NULL, SR_BENCH, SR_GROUP_COMMAND, &sr_flag_value, AT(bench.times_only),
     .help = "Take times, and no scores"},
    {"compare", "OLD.json", SR_BENCH, SR_GROUP_COMMAND, &sr_path_value, AT(bench.compare),
     .help = "Show what changed since a run that was saved with --json"},
    {"save", "DIR", SR_BENCH, SR_GROUP_COMMAND, &sr_path_value, AT(bench.save),
     .help = "Write crops of one frame, the plain mean, the merge and the truth, side by side"},

    {"scale", "S", COMPUTING | SR_SAMPLE, SR_GROUP_MERGING, &sr_double_value, AT(settings.scale),
     .least = 1, .most = 4, .help = "Enlarge each side S times (default 2)"},
    {"reference", "FILE", MERGING, SR_GROUP_MERGING, &sr_path_value, AT(reference),
     .help = "The frame that the others are aligned to (default: the sharpest)"},
    {"at", "SECONDS", MERGING | SR_INFO, SR_GROUP_MERGING, &sr_moment_value, AT(clip), .most = 1e6,
     .help = "The moment of a clip to merge (default: its sharpest, steadiest stretch)"},
    {"frames", "N", MERGING | SR_INFO, SR_GROUP_MERGING, &sr_integer_value, AT(clip.frames),
     .least = 1, .most = 10000,
     .help = "Frames to take from a clip (default 20; all for mean, median and max)"},
    {"clip", NULL, MERGING | SR_INFO, SR_GROUP_MERGING, &sr_flag_value, AT(clip.films),
     .help = "Take the film of a Motion Photo or Live Photo instead of its still; on a card, "
             "take videos too"},
    {"quality", "LEVEL", COMPUTING, SR_GROUP_MERGING, &sr_choice_value, AT(settings.quality),
     .choices = WORDS("fast", "normal", "best"), .help = "Trade time for detail (default normal)"},
    {"mode", "MODE", MERGING, SR_GROUP_MERGING, &sr_choice_value, AT(settings.mode),
     .choices = WORDS("merge", "mean", "median", "max"),
     .help = "What moved is taken from the reference (merge, the default), smoothed (mean), "
             "removed (median) or kept at its brightest (max)"},
    {"denoise", "AMOUNT", MERGING, SR_GROUP_MERGING, &sr_float_value, AT(settings.denoise),
     .most = 16, .help = "Times the automatic noise reduction; 0 turns it off (default 1)"},
    {"sharpen", "AMOUNT", MERGING, SR_GROUP_MERGING, &sr_float_value, AT(settings.sharpen),
     .most = 4, .choices = WORDS("auto"),
     .help = "Times the automatic deblurring and fringe removal; 0 turns it off (default auto: "
             "1, or 0 for camera colour)"},
    {"crop", "X,Y,W,H", MERGING, SR_GROUP_MERGING, &sr_rect_value, AT(settings.crop),
     .help = "Merge only this part, in pixels of the upright picture at scale 1"},
    {"rotate", "DEGREES", MERGING, SR_GROUP_MERGING, &sr_double_value, AT(settings.rotate),
     .least = -45, .most = 45,
     .help = "Straighten by turning clockwise; the picture keeps its size, and no corner is empty"},
    {"lens", "WAY", MERGING, SR_GROUP_MERGING, &sr_choice_value, AT(settings.lens),
     .choices = WORDS("default", "auto", "off"),
     .help = "Correct distortion and vignetting from Lensfun's profile, where the file does not "
             "(default: only under --look auto)"},
    {"dark", "FILE|DIR", MERGING, SR_GROUP_MERGING, &sr_paths_value, AT(calibration[SUPERRES_DARK]),
     .help = "Take glow and fixed patterns off, with frames shot like the burst but with the lens "
             "covered; may be repeated"},
    {"flat", "FILE|DIR", MERGING, SR_GROUP_MERGING, &sr_paths_value, AT(calibration[SUPERRES_FLAT]),
     .help = "Undo vignetting and dust, with frames of even light; may be repeated"},
    {"bias", "FILE|DIR", MERGING, SR_GROUP_MERGING, &sr_paths_value, AT(calibration[SUPERRES_BIAS]),
     .help = "Covered frames of the shortest time, which clean the flats and scale the darks; may "
             "be repeated"},
    {"skip-bad", NULL, MERGING, SR_GROUP_MERGING, &sr_flag_value, AT(skip_bad),
     .help = "Leave out unreadable frames, and name them"},

    {"look", "LOOK", MERGING, SR_GROUP_COLOR, &sr_choice_value, AT(settings.look),
     .choices = WORDS("shot", "auto"),
     .help = "auto finishes the picture: exposure, black point, local tone, colour noise and lens; "
             "other options adjust from there (default shot)"},
    {"color", "SPACE", MERGING, SR_GROUP_COLOR, &sr_choice_value, AT(settings.color),
     .choices = WORDS("srgb", "display-p3", "adobe-rgb", "prophoto", "rec2020", "linear", "camera"),
     .help = "Colour space (default srgb); camera is linear sensor RGB with no white balance"},
    {"wb", "KELVIN[,TINT]", MERGING, SR_GROUP_COLOR, &sr_balance_value, AT(settings), .least = 2000,
     .most = 50000, .choices = WORDS("shot", "auto"), .help = "White balance (default shot)"},
    {"exposure", "EV", MERGING, SR_GROUP_COLOR, &sr_exposure_value, AT(settings), .least = -16,
     .most = 16, .choices = WORDS("auto"),
     .help = "Brighten by EV stops (default 0); auto+EV and auto-EV shift the automatic amount"},
    {"tone", "CURVE", MERGING, SR_GROUP_COLOR, &sr_tone_value, AT(settings),
     .choices = WORDS("default", "none"),
     .help = "Tone curve: camera-like by default, or through points such as 0:0,0.5:0.6,1:1"},
    {"contrast", "AMOUNT", MERGING, SR_GROUP_COLOR, &sr_float_value, AT(settings.contrast),
     .least = -1, .most = 1, .help = "Lower (below 0) or raise the contrast (default 0)"},
    {"highlights", "AMOUNT", MERGING, SR_GROUP_COLOR, &sr_float_value, AT(settings.highlights),
     .least = -1, .most = 1, .help = "Darken (below 0) or brighten the light areas (default 0)"},
    {"shadows", "AMOUNT", MERGING, SR_GROUP_COLOR, &sr_float_value, AT(settings.shadows),
     .least = -1, .most = 1, .help = "Darken (below 0) or brighten the dark areas (default 0)"},
    {"blacks", "AMOUNT", MERGING, SR_GROUP_COLOR, &sr_float_value, AT(settings.blacks), .least = -1,
     .most = 1, .help = "Deepen (below 0) or lift the blacks (default 0)"},
    {"saturation", "AMOUNT", MERGING, SR_GROUP_COLOR, &sr_float_value, AT(settings.saturation),
     .most = 2, .help = "Times the strength of the colours; 0 is grey (default 1)"},

    {"depth", "BITS", MERGING, SR_GROUP_FILE, &sr_depth_value, AT(save.depth),
     .choices = WORDS("8", "16", "32", "float"),
     .help = "Bits of a sample (default 16 where the format has it)"},
    {"compress", NULL, MERGING, SR_GROUP_FILE, &sr_flag_value, AT(save.compress),
     .help = "Compress without loss: a TIFF with deflate, a DNG with lossless JPEG"},
    {"jpeg-quality", "N", MERGING, SR_GROUP_FILE, &sr_integer_value, AT(save.jpeg_quality),
     .least = 1, .most = 100, .help = "Quality of a JPEG (default 95)"},
    {"strip", NULL, MERGING, SR_GROUP_FILE, &sr_flag_value, AT(save.strip),
     .help = "Write no metadata but the Software tag and the colour profile"},
    {"force", NULL, COMPUTING | SR_SAMPLE, SR_GROUP_FILE, &sr_flag_value, AT(save.force),
     .help = "Replace a file that superres did not write last; never a frame or a camera's raw "
             "file"},

    {"backend", "NAME", COMPUTING | SR_DOCTOR, SR_GROUP_MACHINE, &sr_choice_value,
     AT(context.backend), .choices = sr_backend_names,
     .help = "Where to compute (default auto: CUDA, else a GPU through OpenCL, else the CPU)"},
    {"device", "N", COMPUTING | SR_DOCTOR, SR_GROUP_MACHINE, &sr_device_value, AT(context),
     .most = 1023, .help = "Take this GPU, as superres doctor numbers them"},
    {"cpu-level", "LEVEL", COMPUTING | SR_DOCTOR, SR_GROUP_MACHINE, &sr_choice_value,
     AT(context.cpu_level), .choices = WORDS("best", "baseline", "avx2", "avx512"),
     .help = "Instruction set of the CPU back end (default best)"},
    {"memory", "SIZE", COMPUTING | SR_DOCTOR, SR_GROUP_MACHINE, &sr_bytes_value,
     AT(context.memory_limit),
     .help = "Cap GPU and host memory each, such as 500M or 8G; what does not fit is done in "
             "regions"},

    {"json", NULL, SR_EVERY_COMMAND & ~(SR_VIEW | SR_SAMPLE), SR_GROUP_MESSAGES, &sr_flag_value,
     AT(json), .help = "Print the results as JSON on standard output"},
    {"quiet", NULL, SR_EVERY_COMMAND, SR_GROUP_MESSAGES, &sr_flag_value, AT(quiet), .letter = 'q',
     .help = "Print no progress, notes or warnings"},
    {"verbose", NULL, SR_EVERY_COMMAND, SR_GROUP_MESSAGES, &sr_flag_value, AT(verbose),
     .letter = 'v', .help = "Print details, such as the time of each stage"},
    {"help", NULL, SR_EVERY_COMMAND, SR_GROUP_MESSAGES, &sr_flag_value, AT(help), .letter = 'h',
     .help = "Print the options and examples"},
    {"version", NULL, SR_EVERY_COMMAND, SR_GROUP_MESSAGES, &sr_flag_value, AT(version),
     .help = "Print the version"},
    {"generate", "KIND", SR_MERGE, SR_GROUP_MESSAGES, &sr_text_value, AT(generate),
     .choices = WORDS("man", "bash", "zsh", "fish"),
     .help = "Print the manual page or a shell's completions"},
    {0},
};

void sr_options_init(sr_options *options)
{
    *options = (sr_options){
        .clip.size = sizeof options->clip,
        .context.size = sizeof options->context,
        .save.size = sizeof options->save,
        .batch = {.shard = {1, 1}, .min_frames = 2},
    };
    superres_settings_init(&options->settings, sizeof options->settings);
}
