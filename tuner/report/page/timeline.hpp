// A search's scores in the order of time.
#pragma once

#include "report/page/evidence.hpp"
#include "report/page/html.hpp"

namespace primtune::page {

struct Timeline {
  struct Point {
    double seconds = 0; // since the first trial, without the pauses
    const Trial* trial = nullptr;
  };

  std::vector<Point> points;  // each score against stock in the form that was searched
  std::vector<Point> records; // the screens that beat all before them; the sweeps, if there is no screen
  std::vector<double> pauses; // where time between two runs is left out
};

// It points into `evidence`.
Timeline timeline_of(const Evidence& evidence);

// Empty if no search timed anything.
Html timeline_figure(const Evidence& evidence);

} // namespace primtune::page
