/* Three-by-three algebra, by value. */
#ifndef SR_COLOR_MATRIX_H
#define SR_COLOR_MATRIX_H

#include <stdbool.h>

typedef struct {
    double v[3];
} sr_vec3;

typedef struct {
    double m[9]; /* row by row */
} sr_mat3;

sr_vec3 sr_vec3_from_floats(const float values[3]);
void sr_vec3_to_floats(sr_vec3 x, float values[3]);

sr_mat3 sr_mat3_from_floats(const float values[9]);
void sr_mat3_to_floats(sr_mat3 a, float values[9]);
sr_mat3 sr_mat3_identity(void);
sr_mat3 sr_mat3_diagonal(sr_vec3 diagonal);
sr_mat3 sr_mat3_product(sr_mat3 a, sr_mat3 b);
sr_mat3 sr_mat3_scaled(sr_mat3 a, double factor);
sr_mat3 sr_mat3_mix(sr_mat3 a, sr_mat3 b, double share_of_b);
sr_vec3 sr_mat3_apply(sr_mat3 a, sr_vec3 x);

/* False too if an element is not finite. */
bool sr_mat3_is_invertible(sr_mat3 a);

/* The identity if there is no inverse. */
sr_mat3 sr_mat3_inverse(sr_mat3 a);

/* The diagonal matrix that takes `from` to `to`. */
sr_mat3 sr_mat3_gains(sr_vec3 from, sr_vec3 to);

#endif
