// As in CUB, a call with null `storage` only reports the bytes that it needs.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

cudaError_t running_total(void* storage, std::size_t& bytes, const int* items, int* totals, int count,
                          cudaStream_t stream);

cudaError_t run_lengths(void* storage, std::size_t& bytes, const int* keys, int* unique, int* lengths, int* runs,
                        int count, cudaStream_t stream);
