#include "cli/commands.h"

enum { ANY = INT32_MAX };

const sr_command sr_command_table[] = {
    {"merge", SR_MERGE, sr_merge_command, 1, ANY, "FILE|DIR... -o OUT",
     "Merge a burst into one picture",
     "superres burst/ -o photo.tiff\n"
     "Merge the pictures in a folder, at twice their size\n"
     "superres IMG_*.CR3 --scale 1 -o clean.dng\n"
     "Keep the size, and write a DNG for a raw editor\n"
     "superres clip.mov --at 2.5 -o photo.jpg\n"
     "Merge 20 frames of a video, around that second\n"
     "superres night/ --exposure auto --mode mean -o trails.jpg\n"
     "Brighten, and keep the trails of what moved\n"},
    {"view", SR_VIEW, sr_view_command, 0, ANY, "[FILE|DIR...]",
     "Examine, adjust and save a burst in a window",
     "superres view burst/\n"
     "Compare the merge with one frame; ? lists the keys\n"},
    {"info", SR_INFO, sr_info_command, 1, ANY, "FILE|DIR...",
     "Show what is in these files, and whether they form a burst",
     "superres info burst/\n"
     "List camera, size, mosaic, levels, exposure and noise of each frame\n"
     "superres info --json IMG_*.dng\n"
     "The same for a script\n"},
    {"batch", SR_BATCH, sr_batch_command, 1, 1, "DIR -o OUTDIR",
     "Find the bursts in a folder and its subfolders, and merge each",
     "superres batch /media/card --dry-run\n"
     "See which pictures form bursts, and why\n"
     "superres batch /media/card -o merged --format dng\n"
     "Merge them all; a second run does only what is new\n"},
    {"doctor", SR_DOCTOR, sr_doctor_command, 0, 0, "",
     "Show what this machine can do, and how to mend what it cannot",
     "superres doctor\n"
     "List the CPU, the driver and each GPU, and try a small merge on each\n"
     "superres doctor --backend cuda --json\n"
     "The same for a script, with exit status 3 unless a GPU works\n"},
    {"bench", SR_BENCH, sr_bench_command, 0, ANY, "[DIR...]",
     "Measure speed and quality, on built-in datasets or on your bursts",
     "superres bench\n"
     "Score and time the built-in datasets on each back end\n"
     "superres bench burst/ --save crops\n"
     "Measure a burst of yours, and write crops to compare by eye\n"
     "superres bench --dataset harbour --size full --backend cuda --times-only\n"
     "Time 20 frames of 12 MP on the GPU\n"},
    {"sample", SR_SAMPLE, sr_sample_command, 1, 1, "DIR",
     "Write the built-in sample burst as DNG, and its truth as DIR-truth.png",
     "superres sample harbour\n"
     "Write a burst to try, and harbour-truth.png\n"
     "superres sample --dataset night --size 12MP dark\n"
     "Write a large, noisy one\n"},
    {0},
};
