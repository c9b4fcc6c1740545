#include "analysis/shake/bench.h"

#include "os/parallel.h"

enum { CANDIDATE_FLOATS = SR_CANDIDATES_A_ZONE * SR_CANDIDATE_SIDE * SR_CANDIDATE_SIDE };

/* A GPU wants few launches, and a CPU crops that stay in its cache. */
enum { MOST_CROPS_AT_ONCE = 160 };

static size_t sheet_bytes(int frames)
{
    return sizeof(float) * frames * SR_LONG_CROPS * SR_PERIOD *
           (sr_wave_rows(SR_MOST_WAVES) + SR_CROP_TALLIES);
}

static size_t cut_count(int frames)
{
    return sr_imax(frames * SR_MOST_CROPS, SR_CANDIDATES_A_ZONE);
}

/* On the host: some 0.5 MB a frame. */
static size_t desk_bytes(int frames)
{
    return sheet_bytes(frames) + cut_count(frames) * sizeof(sr_cut) + sizeof(sr_desk) +
           frames * sizeof(sr_frame_crops);
}

static size_t bytes_for(int frames, int desks, int crops)
{
    sr_arena arena = {0};
    sr_lay_out_cutter(&arena, crops);
    sr_arena_take(&arena, desks * sheet_bytes(frames));
    sr_arena_take(&arena, desks * desk_bytes(frames));
    return arena.peak;
}

size_t sr_bench_bytes(int frames)
{
    frames = sr_imin(frames, SR_BATCH);
    return bytes_for(frames, 1, frames);
}

superres_status sr_set_up_bench(sr_engine *engine, const sr_analysis *analysis, sr_bench *b,
                                superres_error *error)
{
    const int frames = sr_imin(sr_frames_used(analysis), SR_BATCH);
    const int zones = sr_zone_count(&analysis->places.shake);
    const size_t fitting = sr_smaller(engine->scratch_bytes / sr_bench_bytes(frames),
                                      engine->band_limit / desk_bytes(frames));
    const int most = sr_iclamp((int)fitting, 1, sr_thread_count());
    const int desks = sr_ceil_div(zones, sr_ceil_div(zones, most));
    const bool is_roomy = !engine->device.backend->is_host &&
                          bytes_for(frames, desks, MOST_CROPS_AT_ONCE) <= engine->scratch_bytes;
    sr_arena arena = sr_claim_scratch(engine);
    *b = (sr_bench){.cutter = sr_lay_out_cutter(&arena, is_roomy ? MOST_CROPS_AT_ONCE : frames),
                    .desk_count = desks};
    b->cutter.engine = engine;
    b->cutter.analysis = analysis;
    b->sheet = sr_arena_take(&arena, desks * sheet_bytes(frames));
    char *room;
    SR_TRY(sr_take_host_room(engine, &arena, desks * desk_bytes(frames), &room, error));
    b->host_sheet = (float *)room;
    b->cutter.cuts = (sr_cut *)(room + desks * sheet_bytes(frames));
    b->desks = (sr_desk *)(b->cutter.cuts + desks * cut_count(frames));
    for (int n = 0; n < desks; n++) {
        b->desks[n].crops.frames = (sr_frame_crops *)(b->desks + desks) + (size_t)n * frames;
        b->desks[n].lacks_memory = false;
    }
    return SUPERRES_OK;
}

bool sr_take_next_frames(sr_bench *bench, int *next)
{
    sr_cutter *c = &bench->cutter;
    const sr_analysis *analysis = c->analysis;
    const int others = sr_frames_used(analysis) - 1;
    const int share = sr_ceil_div(others, sr_ceil_div(others, SR_BATCH - 1));
    c->frame_count = 0;
    c->indices[c->frame_count++] = analysis->reference;
    for (; *next < analysis->count && c->frame_count <= share; ++*next)
        if (sr_frame_shows_scene(analysis, *next) && *next != analysis->reference)
            c->indices[c->frame_count++] = *next;
    return c->frame_count > 1;
}

static superres_status read_sheet(const sr_bench *b, size_t floats, superres_error *error)
{
    sr_device *device = &b->cutter.engine->device;
    const sr_mark read = sr_ask_back(device, b->host_sheet, b->sheet, floats * sizeof(float));
    /* On the CPU the desks are in the scratch memory. */
    if (b->errand && !device->backend->is_host) {
        SR_TRY(sr_do_errand(b->errand, error));
        sr_enter_stage(device, SR_STAGE_SHAKE);
    }
    return sr_wait(device, read, error);
}

typedef struct {
    const sr_bench *bench;
    int first;
    sr_spot (*spots)[SR_ZONE_SPOTS];
} choosing;

static void choose(void *user, int n)
{
    const choosing *c = user;
    sr_choose_spots(&c->bench->cutter, c->first + n,
                    c->bench->host_sheet + (size_t)n * CANDIDATE_FLOATS, c->spots[c->first + n]);
}

superres_status sr_find_spots(sr_bench *b, int first, int count, sr_spot spots[][SR_ZONE_SPOTS],
                              superres_error *error)
{
    SR_TRY(sr_cut_candidates(&b->cutter, first, count, b->sheet, error));
    SR_TRY(read_sheet(b, (size_t)count * CANDIDATE_FLOATS, error));
    sr_parallel_for(count, choose, &(choosing){b, first, spots});
    return SUPERRES_OK;
}

typedef struct {
    sr_bench *bench;
    sr_study *study;
    void *user;
    size_t starts[SR_MOST_ZONES]; /* of each desk's part of the sheet */
} sitting;

static void work_at_desk(void *user, int n)
{
    const sitting *s = user;
    sr_desk *d = &s->bench->desks[n];
    if (!d->effort)
        return;
    sr_read_crops(&s->bench->cutter, d->effort->crops, d->effort->side,
                  s->bench->host_sheet + s->starts[n], &d->crops);
    s->study(s->user, d);
}

superres_status sr_work_at_desks(sr_bench *b, int count, sr_study *study, void *user,
                                 superres_error *error)
{
    sitting s = {b, study, user, {0}};
    sr_spot spots[SR_MOST_ZONES * SR_MOST_CROPS];
    int spot_count = 0, side = 0;
    size_t floats = 0;
    for (int n = 0; n < count; n++) {
        const sr_desk *d = &b->desks[n];
        s.starts[n] = floats;
        for (int c = 0; d->effort && c < d->effort->crops; c++) {
            side = d->effort->side;
            spots[spot_count++] = d->spots[c];
            floats += (size_t)b->cutter.frame_count * sr_crop_floats(&b->cutter, side);
        }
    }
    if (spot_count == 0)
        return SUPERRES_OK;
    SR_TRY(sr_cut_crops(&b->cutter, spots, spot_count, side, b->sheet, error));
    SR_TRY(read_sheet(b, floats, error));
    sr_parallel_for(count, work_at_desk, &s);
    for (int n = 0; n < count; n++)
        if (b->desks[n].lacks_memory)
            return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to measure the frames' blur");
    return SUPERRES_OK;
}
