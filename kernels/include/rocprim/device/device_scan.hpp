// Found ahead of rocPRIM's header of this name, to which it adds the rows.
#pragma once

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgnu-include-next"
#include_next <rocprim/device/device_scan.hpp>
#pragma clang diagnostic pop

#include "../../primtune/rocprim/gate.hpp"

#if PRIMTUNE_ACTIVE
#include "../../primtune/rocprim/scan.hpp"
#endif
