// The headers that most CUDA programs here read, which scripts/lint parses once. consumer.cu has the adapters checked.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
