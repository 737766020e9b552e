// hiprtc has this header's device side built in, and prelude.hpp declares its host side.
