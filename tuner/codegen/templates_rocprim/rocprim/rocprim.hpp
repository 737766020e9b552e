// Found ahead of rocPRIM's header of this name, which includes its parts by relative paths and so misses the adapters.
#pragma once
#pragma clang system_header

#include_next <rocprim/rocprim.hpp>

#include <rocprim/device/device_reduce_by_key.hpp>
#include <rocprim/device/device_run_length_encode.hpp>
#include <rocprim/device/device_scan.hpp>
