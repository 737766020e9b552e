// What primtune hands to NVRTC to learn about a user's type, put together so that clang-tidy can read it.
#include "cub/user/describe.cuh"
#include "cub/user/standard_library.cuh"

#include "../workloads/types.hpp"

__device__ int* facts = primtune::describe::facts_of<user::Nested>(primtune::describe::numbers_of<user::Nested>{});
__device__ void* sample = primtune::describe::sample_of<user::Nested>(primtune::describe::numbers_of<user::Nested>{});
