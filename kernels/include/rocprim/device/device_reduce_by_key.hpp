// Found ahead of rocPRIM's header of this name, to which it adds the rows.
#pragma once

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgnu-include-next"
#include_next <rocprim/device/device_reduce_by_key.hpp>
#pragma clang diagnostic pop

#include "../../primtune/rocprim/gate.hpp"

#if PRIMTUNE_ACTIVE
#include "../../primtune/rocprim/reduce_by_key.hpp"
#endif
