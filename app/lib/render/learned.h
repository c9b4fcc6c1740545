/* A network corrects the solved picture; docs/network.md says what it knows. */
#ifndef SR_RENDER_LEARNED_H
#define SR_RENDER_LEARNED_H

#include "network/correction.h"
#include "render/solve.h"

/* Changes the roots, where `correction` was laid out for. */
void sr_correct_roots(const sr_pass *pass, const sr_model *model, const sr_solving *solved,
                      const sr_correction *correction);

#endif
