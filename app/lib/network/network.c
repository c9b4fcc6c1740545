#include "network/network.h"

#include "engine/rect.h"

/* What follows from the table of layers. Rims are in points of their own grid. */
typedef struct {
    int steps[SR_MOST_TENSORS]; /* pixels to a point */
    int planes[SR_MOST_TENSORS], rims[SR_MOST_TENSORS];
    int layer_rims[SR_MOST_LAYERS]; /* around the answer, that each must work out */
    int reach;
    size_t weight_count;
} outline;

static size_t weights_in(const sr_layer *layer)
{
    const int side = sr_layer_side(layer->kind);
    return (size_t)(layer->input_groups * side * side + 1) * layer->output_groups *
           SR_CHANNEL_GROUP * SR_CHANNEL_GROUP;
}

static outline outline_of(const sr_network *network)
{
    enum { GROUP_PLANES = SR_CHANNEL_GROUP / 2 };
    outline o = {.steps = {1}, .planes = {network->layers[0].input_groups * GROUP_PLANES}};
    for (int n = 0; n < network->layer_count; n++) {
        const sr_layer *layer = &network->layers[n];
        const bool up = layer->kind == SR_LAYER_UP, down = layer->kind == SR_LAYER_DOWN;
        o.steps[layer->to] = o.steps[layer->from] * (down ? 2 : 1) / (up ? 2 : 1);
        o.planes[layer->to] =
            sr_imax(o.planes[layer->to], layer->output_groups * GROUP_PLANES / (up ? 4 : 1));
        o.weight_count += weights_in(layer);
    }
    int needed[SR_MOST_TENSORS] = {0}; /* by the layers after this one */
    for (int n = network->layer_count - 1; n >= 0; n--) {
        const sr_layer *layer = &network->layers[n];
        const int rim =
            layer->kind == SR_LAYER_UP ? (needed[layer->to] + 1) / 2 : needed[layer->to];
        const int read =
            layer->kind == SR_LAYER_DOWN ? 2 * rim : rim + (layer->kind == SR_LAYER_SAME);
        o.layer_rims[n] = rim;
        if (!layer->adds)
            needed[layer->to] = 0;
        needed[layer->from] = sr_imax(needed[layer->from], read);
        o.rims[layer->from] = sr_imax(o.rims[layer->from], read);
    }
    o.reach = needed[0];
    return o;
}

int sr_network_reach(const sr_network *network)
{
    return outline_of(network).reach;
}

sr_network_run sr_lay_out_network(const sr_network *network, sr_arena *arena, int width, int height)
{
    const outline o = outline_of(network);
    sr_network_run run = {.network = network, .width = width, .height = height};
    /* One point more, as layers start on whole vectors, and those that go up write pairs of rows.
     */
    for (int n = 0; n < SR_MOST_TENSORS && o.planes[n]; n++)
        run.tensors[n] = sr_arena_planes(arena, width / o.steps[n], height / o.steps[n],
                                         o.rims[n] + 1, o.planes[n]);
    run.weights = sr_arena_take(arena, o.weight_count * sizeof *run.weights);
    return run;
}

sr_planes sr_run_network(sr_device *device, const sr_network_run *run,
                         const float facts[SR_CHANNEL_GROUP])
{
    const sr_network *network = run->network;
    const outline o = outline_of(network);
    sr_convolution_args args = {.weights = run->weights};
    sr_write_out(device, run->weights, network->weights, o.weight_count * sizeof *run->weights);
    for (int n = 0; n < SR_CHANNEL_GROUP; n += 2)
        args.facts[n / 2] = sr_pair_of_halves(facts[n], facts[n + 1]);
    for (int n = 0; n < network->layer_count; n++) {
        const sr_layer *layer = &network->layers[n];
        args.from = run->tensors[layer->from];
        args.to = run->tensors[layer->to];
        args.kind = layer->kind;
        args.inputs = layer->input_groups * SR_CHANNEL_GROUP;
        args.outputs = layer->output_groups * SR_CHANNEL_GROUP;
        args.adds = layer->adds;
        args.rectifies = layer->rectifies;
        const int step = sr_imax(o.steps[layer->from], o.steps[layer->to]), rim = o.layer_rims[n];
        const sr_range range = {sr_round_down(-rim, SR_LAYER_ALIGNMENT), -rim,
                                run->width / step + rim, run->height / step + rim,
                                sr_ceil_div(args.outputs, SR_OUTPUTS_AT_ONCE)};
        const int halves =
            args.inputs * (layer->kind == SR_LAYER_DOWN ? 4 : 1) + args.outputs * (1 + layer->adds);
        sr_launch(device, SR_KERNEL_convolution, &args, range, 2.0 * halves / range.depth);
        args.weights += weights_in(layer);
    }
    return args.to;
}
