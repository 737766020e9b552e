#include "model/panel.hpp"

#include <bit>
#include <ranges>

namespace primtune {
namespace {

// From the lightest iterators and operators to the heaviest. A search screens on one of each.
const std::vector<StandIn>& stand_ins() {
  static const std::vector<StandIn> all{{"difference", "difference", "difference", false, true},
                                        {"loop", "loop", "numbers", false, true},
                                        {"array", "array", "array"},
                                        {"gather", "gather", "numbers", true},
                                        {"maths", "maths", "numbers"},
                                        {"struct", "structs", "structs", true}};
  return all;
}

bool must_repeat(const Workload& workload) {
  return rounds_by_order(workload) && std::ranges::any_of(workload.searched(), &Implementation::repeats);
}

Form form_of(const StandIn& stand_in, const Workload& workload) {
  const std::vector<Form> forms = workload.library().forms(0);
  const auto wide = std::ranges::find(forms, 8, &Form::offset_bytes);
  return stand_in.has_wide_count && wide != forms.end() ? *wide : forms.front();
}

// Stand-ins are many, so each has fewer sizes than a call of its own would.
bool is_timed_on_each(const Cell& cell) {
  const bool is_near_crossovers = cell.items >= two_to(18) && cell.items < two_to(20);
  // These take stock a wave or two of blocks, so its speed jumps between one power of two and the next.
  const bool fills_few_waves = cell.items >= two_to(20) && cell.items <= two_to(23);
  return cell.weight > 0 || fills_few_waves ||
         (std::has_single_bit(cell.items) && (is_near_crossovers || std::countr_zero(cell.items) % 2 == 0));
}

// For more shapes than there are stand-ins. Each cell counts for one stand-in, and a shape moves on to another with
// each size. The rest watch it while that is cheap.
void share_out(const Cell& cell, std::size_t shape, const std::vector<Call>& panel, Effort effort,
               std::vector<Cell>& cells) {
  constexpr std::uint64_t most_items_for_all = two_to(18);
  const std::size_t turn = (shape + (static_cast<std::size_t>(std::bit_width(cell.items)) / 2)) % panel.size();
  for (std::size_t i = 0; i < panel.size(); ++i) {
    if (i == turn || (effort != Effort::screen && cell.items <= most_items_for_all)) {
      Cell& its = cells.emplace_back(cell);
      its.condition = panel[i].condition();
      its.weight = i == turn ? cell.weight : 0;
      its.rounds = i == turn ? cell.rounds : std::min(cell.rounds, 6);
    }
  }
}

// The stand-ins take the shapes in turn.
std::vector<Cell> class_cells(const Call& call, Effort effort, const std::vector<Cell>& usual) {
  std::vector<Call> panel = panel_of(call, effort);
  std::erase_if(panel, [](const Call& each) { return each.is_only_repeated(); });
  const std::vector<Cell> shapes = call.workload.operation->inputs.shapes_for_classes();
  std::vector<Cell> cells;
  const std::uint64_t last_start = last_crossover(call.workload, largest_for_a_class);
  const auto is_timed = [&](const Cell& cell) { return is_timed_on_each(cell) || cell.items == last_start; };
  for (Cell cell : usual | std::views::filter(is_timed)) {
    cell.rounds = std::min(cell.rounds, 12);
    const auto shape = std::ranges::find(shapes, cell.shape(), &Cell::shape);
    if (shape == shapes.end() || !cell.condition.empty()) {
      cells.push_back(cell);
      continue;
    }
    if (shapes.size() > stand_ins().size()) {
      share_out(cell, static_cast<std::size_t>(shape - shapes.begin()), panel, effort, cells);
      continue;
    }
    for (std::size_t i = 0; i < panel.size(); ++i) {
      if (shape == shapes.begin() + static_cast<std::ptrdiff_t>((i + 1) % shapes.size())) {
        cells.emplace_back(cell).condition = panel[i].condition();
      }
    }
  }
  return cells;
}

// At the sizes that count, and at the tiny ones below those.
void watch_every_shape(std::vector<Cell>& cells, const std::string& condition) {
  const std::uint64_t first_that_counts = middling_cell(cells).items;
  for (Cell cell : std::vector(cells)) {
    if (cell.condition.empty() && (cell.weight > 0 || cell.items < first_that_counts)) {
      cell.weight = 0;
      cell.rounds = std::min(cell.rounds, 6);
      cell.condition = condition;
      cells.insert(std::ranges::upper_bound(cells, cell.items, {}, &Cell::items), cell);
    }
  }
}

} // namespace

std::uint64_t uncut_size(const Workload& workload) {
  return workload.is_class() ? largest_for_a_class : workload.operation->inputs.uncut_size(workload.custom->cells);
}

std::uint64_t last_crossover(const Workload& workload, std::uint64_t largest) {
  // A quarter of a class's largest size is only a few waves of large tiles, where they may still lose on a gather.
  const bool may_start_late = workload.is_class() && !workload.layout().has_segments();
  return std::min(largest, full_size) / (may_start_late ? 2 : 4);
}

std::vector<Call> panel_of(const Call& call, Effort effort) {
  const Workload& workload = call.workload;
  std::vector<Call> panel;
  if (!workload.is_class()) {
    panel.push_back(call);
  }
  for (const StandIn& stand_in : stand_ins()) {
    if (workload.is_class() && (stand_in.is_screened || effort != Effort::screen)) {
      panel.push_back({workload, form_of(stand_in, workload), &stand_in});
    }
  }
  if (workload.is_class() && effort == Effort::confirm && must_repeat(workload)) {
    static const StandIn rounding{.name = "rounding", .work_on_keys = "numbers", .rounds = true};
    panel.push_back({workload, form_of(rounding, workload), &rounding});
  }
  if (const std::optional<OtherApi>& other = workload.operation->other_api;
      other && workload.opt_in != nullptr && effort == Effort::confirm &&
      (workload.is_class() || other->form.empty() || call.form.name == other->form)) {
    Call through_other = panel.front();
    through_other.other_api = &*other;
    panel.push_back(std::move(through_other));
  }
  return panel;
}

std::vector<Cell> cells_of(const Call& call, Effort effort, std::uint64_t largest) {
  std::vector<Cell> cells = call.workload.cells(effort, largest);
  if (call.workload.is_class()) {
    return class_cells(call, effort, cells);
  }
  const Call last = panel_of(call, effort).back();
  if (last.other_api != nullptr && last.other_api->differs_by_shape) {
    watch_every_shape(cells, last.condition());
  } else if (last.other_api != nullptr) {
    Cell shape = middling_cell(cells);
    shape.condition = last.condition();
    watch_shape(cells, shape, effort);
  }
  return cells;
}

} // namespace primtune
