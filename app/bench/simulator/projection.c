#include "bench/simulator/projection.h"

#include <math.h>

static sim_point direction_of(double degrees)
{
    return (sim_point){cos(degrees * M_PI / 180), sin(degrees * M_PI / 180)};
}

sim_projection sim_projection_of(const sim_recipe *recipe, const sim_lens *lens, int index,
                                 int time)
{
    const sim_point centre = {recipe->sensor.width / 2.0, recipe->sensor.height / 2.0};
    const double corner = hypot(centre.x, centre.y);
    return (sim_projection){
        .scene = &recipe->scene,
        .shot = &recipe->shots[index],
        .time = time,
        .centre = centre,
        .aim = {recipe->left + centre.x, recipe->top + centre.y},
        .roll = direction_of(recipe->shots[index].roll),
        .turn = direction_of((double)recipe->scene.turn * time),
        .distortion = lens->distortion / (corner * corner),
        .magnification = {1 - lens->fringe / corner, 1, 1 + lens->fringe / corner}};
}

static sim_point turn_back(sim_point pivot, sim_point turn, double dx, double dy)
{
    return (sim_point){pivot.x + turn.x * dx + turn.y * dy, pivot.y - turn.y * dx + turn.x * dy};
}

/* Two waves of wind that cross, about 150 and 60 pixels long. At most 1 each way. */
static sim_point gust(sim_point place, int time)
{
    const float broad = sinf((float)(0.037 * place.x + 0.019 * place.y - 0.9 * time));
    const float fine = sinf((float)(0.083 * place.y - 0.061 * place.x + 1.7 * time));
    return (sim_point){0.7 * broad + 0.3 * fine, 0.4 * fine - 0.2 * broad};
}

sim_point sim_project(const sim_projection *view, int plate, int channel, sim_point pixel)
{
    const sim_scene *scene = view->scene;
    const sim_shot *shot = view->shot;
    const double dx = pixel.x - view->centre.x, dy = pixel.y - view->centre.y;
    const double spread =
        view->magnification[channel] * (1 + view->distortion * (dx * dx + dy * dy));
    const double nearness = plate ? scene->layers[plate - 1].nearness : 0;
    const sim_point place =
        turn_back(view->aim, view->roll, dx * spread - shot->shift_x - nearness * shot->step_x,
                  dy * spread - shot->shift_y - nearness * shot->step_y);
    if (!plate) {
        const sim_point pole = {scene->pole_x, scene->pole_y};
        return turn_back(pole, view->turn, place.x - pole.x, place.y - pole.y);
    }
    const double sway = scene->layers[plate - 1].sway;
    const sim_point bend = sway > 0 ? gust(place, view->time) : (sim_point){0};
    return (sim_point){place.x - sway * bend.x, place.y - sway * bend.y};
}
