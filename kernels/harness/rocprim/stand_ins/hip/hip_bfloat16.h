// hiprtc has this header built in from ROCm 6, and then defines its guard.
#ifndef _HIP_BFLOAT16_H_
#include_next <hip/hip_bfloat16.h>
#endif
