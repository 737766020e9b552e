// A process-wide request to stop, which every wait checks.
#pragma once

namespace primtune {

// Makes SIGINT and SIGTERM request a stop.
void stop_on_signals();

void request_stop();

// Throws an Error with the status `interrupted` once a stop is requested.
void throw_if_stopping();

} // namespace primtune
