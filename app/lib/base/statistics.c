#include "base/statistics.h"

/* Hoare's selection: sorting would cost milliseconds while a GPU waits. */
float sr_quantile(float *values, int count, float share)
{
    const int rank = (int)(share * (float)(count - 1) + 0.5f);
    for (int low = 0, high = count - 1; low < high;) {
        const float pivot = values[rank];
        int left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                const float moved = values[left];
                values[left++] = values[right];
                values[right--] = moved;
            }
        }
        if (right < rank)
            low = left;
        if (left > rank)
            high = right;
    }
    return values[rank];
}
