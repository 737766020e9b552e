// Found ahead of rocPRIM's header of this name, to which it adds the rows.
#pragma once
#pragma clang system_header

#include_next <rocprim/device/device_run_length_encode.hpp>

#include "../../primtune/rocprim/gate.hpp"

#if PRIMTUNE_ACTIVE
#include "../../primtune/rocprim/run_length_encode.hpp"
#endif
