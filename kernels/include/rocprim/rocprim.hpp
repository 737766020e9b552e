// Found ahead of rocPRIM's header of this name, which includes its parts by relative paths and so misses the adapters.
#pragma once

// First, because from rocPRIM 3.4 a system header would reach it, and its message would be hidden.
#include "../primtune/rocprim/gate.hpp"

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgnu-include-next"
#include_next <rocprim/rocprim.hpp>
#pragma clang diagnostic pop

#include <rocprim/device/device_reduce_by_key.hpp>
#include <rocprim/device/device_run_length_encode.hpp>
#include <rocprim/device/device_scan.hpp>
