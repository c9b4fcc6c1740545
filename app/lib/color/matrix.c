#include "color/matrix.h"

#include <math.h>

sr_vec3 sr_vec3_from_floats(const float values[3])
{
    return (sr_vec3){{values[0], values[1], values[2]}};
}

void sr_vec3_to_floats(sr_vec3 x, float values[3])
{
    for (int i = 0; i < 3; i++)
        values[i] = (float)x.v[i];
}

sr_mat3 sr_mat3_from_floats(const float values[9])
{
    sr_mat3 out;
    for (int i = 0; i < 9; i++)
        out.m[i] = values[i];
    return out;
}

void sr_mat3_to_floats(sr_mat3 a, float values[9])
{
    for (int i = 0; i < 9; i++)
        values[i] = (float)a.m[i];
}

sr_mat3 sr_mat3_identity(void)
{
    return sr_mat3_diagonal((sr_vec3){{1, 1, 1}});
}

sr_mat3 sr_mat3_diagonal(sr_vec3 diagonal)
{
    return (sr_mat3){{diagonal.v[0], 0, 0, 0, diagonal.v[1], 0, 0, 0, diagonal.v[2]}};
}

sr_mat3 sr_mat3_product(sr_mat3 a, sr_mat3 b)
{
    sr_mat3 out = {{0}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int k = 0; k < 3; k++)
                out.m[3 * row + column] += a.m[3 * row + k] * b.m[3 * k + column];
    return out;
}

sr_mat3 sr_mat3_scaled(sr_mat3 a, double factor)
{
    for (int i = 0; i < 9; i++)
        a.m[i] *= factor;
    return a;
}

sr_mat3 sr_mat3_mix(sr_mat3 a, sr_mat3 b, double share_of_b)
{
    for (int i = 0; i < 9; i++)
        a.m[i] += share_of_b * (b.m[i] - a.m[i]);
    return a;
}

sr_vec3 sr_mat3_apply(sr_mat3 a, sr_vec3 x)
{
    sr_vec3 out = {{0}};
    for (int i = 0; i < 9; i++)
        out.v[i / 3] += a.m[i] * x.v[i % 3];
    return out;
}

static double cofactor(const sr_mat3 *a, int row, int column)
{
    const int top = 3 * ((row + 1) % 3), bottom = 3 * ((row + 2) % 3);
    const int left = (column + 1) % 3, right = (column + 2) % 3;
    return a->m[top + left] * a->m[bottom + right] - a->m[top + right] * a->m[bottom + left];
}

static double determinant(const sr_mat3 *a)
{
    return a->m[0] * cofactor(a, 0, 0) + a->m[1] * cofactor(a, 0, 1) + a->m[2] * cofactor(a, 0, 2);
}

bool sr_mat3_is_invertible(sr_mat3 a)
{
    double size = 0;
    for (int i = 0; i < 9; i++)
        size += fabs(a.m[i]);
    return fabs(determinant(&a)) > 1e-7 * size * size * size;
}

sr_mat3 sr_mat3_inverse(sr_mat3 a)
{
    if (!sr_mat3_is_invertible(a))
        return sr_mat3_identity();
    sr_mat3 adjugate;
    for (int i = 0; i < 9; i++)
        adjugate.m[i] = cofactor(&a, i % 3, i / 3);
    return sr_mat3_scaled(adjugate, 1 / determinant(&a));
}

sr_mat3 sr_mat3_gains(sr_vec3 from, sr_vec3 to)
{
    return sr_mat3_diagonal(
        (sr_vec3){{to.v[0] / from.v[0], to.v[1] / from.v[1], to.v[2] / from.v[2]}});
}
