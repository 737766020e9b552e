#include "measure/worker/fixture.hpp"

#include "kernels/harness/common/segments.hpp"
#include "model/inputs/segments.hpp"

#include <bit>
#include <cmath>
#include <fstream>
#include <random>

namespace primtune {
namespace {

// Few threads to a block spread the serial loops over the most multiprocessors.
constexpr int threads = 32;

Grid grid_for(const FixtureCall& call) {
  return {std::max<std::uint64_t>(1, blocks_for(blocks_for(call.items, call.chunk), threads)), threads};
}

// A run ends where a chunk does. Prime lengths keep that from coinciding with the ends of tiles.
std::uint64_t chunk_for(const Cell& cell) {
  const std::uint64_t usual = cell.items < 100000 ? 263 : 4099;
  const auto length = static_cast<std::uint64_t>(std::max(1, cell.max_run));
  if (cell.runs.empty() && length <= 256) {
    return usual;
  }
  if (cell.runs.empty() && length > usual) {
    return (7 * length) + 1; // one thread fills a chunk, so a longer one would take longer than the timing
  }
  // Whole constant runs, and so many of any other kind that the cut hardly changes their lengths.
  return length * std::max<std::uint64_t>(67, usual / length);
}

void repeat_start(Device& device, std::byte* buffer, std::uint64_t start_bytes, std::uint64_t total_bytes) {
  for (std::uint64_t done = start_bytes; done < total_bytes; done *= 2) {
    device.copy(buffer + done, buffer, std::min(done, total_bytes - done));
  }
}

// A file that is too short is repeated.
void upload_file(Device& device, std::byte* to, const BufferLayout& buffer, std::uint64_t items) {
  const auto element = static_cast<std::uint64_t>(buffer.element_bytes);
  const std::uint64_t total = items * element;
  const std::uint64_t own = std::min(items, buffer.file.items) * element;
  std::ifstream file(buffer.file.path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(buffer.file.offset));
  std::string piece;
  for (std::uint64_t done = 0; done < own; done += piece.size()) {
    piece.resize(std::min(own - done, std::uint64_t{1} << 24U));
    if (!file.read(piece.data(), static_cast<std::streamsize>(piece.size()))) {
      throw bad_input("{} has changed or gone since the workload file was read", buffer.file.path);
    }
    device.upload(to + done, piece.data(), piece.size());
  }
  repeat_start(device, to, own, total);
}

// Of either sign, from 2^-8 to 2^-4, and with all of its digits random. So nearly every sum rounds, and none overflows.
std::uint64_t rounding_number(Member member, std::uint64_t random) {
  static const std::map<Scalar, unsigned> exponent_bits{
      {Scalar::f16, 5}, {Scalar::bf16, 8}, {Scalar::f32, 8}, {Scalar::f64, 11}};
  const unsigned sign_place = (8 * static_cast<unsigned>(member.bytes)) - 1;
  const unsigned digits = sign_place - exponent_bits.at(member.kind);
  const std::uint64_t exponent = two_to(exponent_bits.at(member.kind) - 1) - 1 - 8 + (random >> 62U);
  return (((random >> 61U) % 2) << sign_place) | (exponent << digits) | (random % two_to(digits));
}

} // namespace

Counts counts_of(const Layout& layout, const Cell& cell) {
  return {cell.items, layout.has_segments() ? segment_count(cell) : 0};
}

Fixture::Fixture(Workspace& workspace, const Job& job)
    : workspace_(workspace), job_(job), module_(workspace.module(job.fixture)) {
  for (std::size_t i = 0; i < job.layout.buffers.size(); ++i) {
    const std::vector<Member>& members = job.layout.buffers[i].members;
    const std::byte* list = keep_on_device(fmt::format("members {}", i), std::as_bytes(std::span(members)));
    members_.at(i) = {reinterpret_cast<const Member*>(list), static_cast<int>(members.size())};
  }
  initial_value_ = keep_on_device("initial value", std::as_bytes(std::span(job.layout.initial_value)));
}

const std::byte* Fixture::keep_on_device(const std::string& what, std::span<const std::byte> bytes) {
  if (bytes.empty()) {
    return nullptr;
  }
  const Workspace::Block& block = held_.emplace_back(workspace_.block(job_.workload + " " + what, bytes.size()));
  if (block.is_new) {
    workspace_.device().upload(block.memory.get(), bytes.data(), bytes.size());
  }
  return block.memory.get();
}

FixtureCall Fixture::call_for(const Buffers& buffers, std::uint64_t items, std::uint64_t chunk) const {
  FixtureCall call{.items = items,
                   .chunk = chunk,
                   .form = job_.form,
                   .members = {members_[0], members_[1]},
                   .recipe = job_.recipe,
                   .initial = initial_value_};
  std::ranges::copy(buffers, std::begin(call.buffers));
  return call;
}

void Fixture::launch_on_segments(const std::string& kernel, const Buffers& buffers, const Cell& cell) const {
  constexpr int block = 256;
  const std::size_t offsets = job_.layout.find(BufferLayout::Role::offsets).value_or(0);
  const Counts counts = counts_of(job_.layout, cell);
  const std::uint64_t blocks = blocks_for(std::max(counts.items, counts.segments), block);
  module_->launch_with(
      kernel, {std::min<std::uint64_t>(blocks, 4096), block}, call_for(buffers, cell.items, 1),
      Segments{buffers.at(offsets), job_.layout.buffers[offsets].element_bytes, static_cast<int>(counts.segments)});
}

void Fixture::fill_offsets(const Buffers& buffers, const Cell& cell) const {
  const std::size_t place = job_.layout.find(BufferLayout::Role::offsets).value_or(0);
  const auto upload = [&](const auto& offsets) {
    workspace_.device().upload(buffers.at(place), offsets.data(), std::span(offsets).size_bytes());
  };
  const std::vector<std::uint64_t> offsets = segment_offsets(cell);
  if (job_.layout.buffers[place].element_bytes == sizeof(std::uint64_t)) {
    upload(offsets);
  } else {
    upload(std::vector<std::uint32_t>(offsets.begin(), offsets.end()));
  }
}

void Fixture::fill(const Buffers& buffers, const Cell& cell, bool is_timed) const {
  if (job_.layout.has_segments()) {
    fill_offsets(buffers, cell);
    launch_on_segments("primtune_fill_segments", buffers, cell);
  } else {
    FixtureCall call = call_for(buffers, cell.items, chunk_for(cell));
    call.max_run = static_cast<unsigned>(cell.max_run);
    std::tie(call.distribution, call.exponent) = cell.distribution();
    module_->launch_with("primtune_fill", grid_for(call), call);
  }
  for (std::size_t i = 0; i < job_.layout.buffers.size(); ++i) {
    // Made-up inputs check better, being exact. But only the user knows on which values their operator is defined.
    const BufferLayout& buffer = job_.layout.buffers[i];
    if (!buffer.file.path.empty() && (is_timed || (buffer.is_folded && !buffer.members.empty()))) {
      upload_file(workspace_.device(), buffers.at(i), buffer, cell.items);
    }
    if (buffer.is_input() && buffer.iterator != IteratorKind::array && !is_timed) {
      const bool counts = buffer.iterator == IteratorKind::counting;
      workspace_.module(job_.harness)
          ->launch_with("primtune_fill_sequence", {1024, 256},
                        SequenceCall{reinterpret_cast<unsigned char*>(buffers.at(i)), cell.items, buffer.element_bytes,
                                     counts ? 0U : 1U, counts ? 1U : 0U});
    }
  }
}

void Fixture::fill_inputs(const Buffers& buffers, const Cell& cell) const { fill(buffers, cell, false); }

void Fixture::fill_timed_inputs(const Buffers& buffers, const Cell& cell) const { fill(buffers, cell, true); }

void Fixture::fill_to_round(std::byte* values, std::uint64_t items, const std::vector<Member>& members) const {
  constexpr std::uint64_t period = 16411; // a prime, so that tiles differ
  std::mt19937_64 random(period);         // NOLINT(bugprone-random-generator-seed): every check has the same input
  std::vector<std::byte> start;
  for (std::uint64_t i = 0; i < std::min(items, period); ++i) {
    for (const Member& member : members) {
      const auto bytes = std::bit_cast<std::array<std::byte, 8>>(rounding_number(member, random()));
      start.insert(start.end(), bytes.begin(), bytes.begin() + member.bytes);
    }
  }
  workspace_.device().upload(values, start.data(), start.size());
  repeat_start(workspace_.device(), values, start.size(), start.size() / std::min(items, period) * items);
}

void Fixture::write_reference(const Buffers& buffers, const Cell& cell) const {
  if (job_.layout.has_segments()) {
    launch_on_segments("primtune_write_segments", buffers, cell);
    return;
  }
  // A thread loops over its own chunk and over the carries of all chunks; the square root balances the two.
  FixtureCall call = call_for(buffers, cell.items, 1 + static_cast<std::uint64_t>(std::sqrt(cell.items)));
  const Workspace::Block carries = workspace_.block("carries", (call.chunk + 1) * max_carry_bytes);
  call.carries = carries.memory.get();
  module_->launch_with("primtune_fold", grid_for(call), call);
  module_->launch_with("primtune_write", grid_for(call), call);
}

void Fixture::drop_chunks(std::byte* values, std::uint64_t items, std::uint64_t chunk, std::byte* with,
                          std::byte* without) const {
  FixtureCall call = call_for({values, with, without}, items, chunk);
  const Workspace::Block carries = workspace_.block("carries", blocks_for(items, chunk) * max_carry_bytes);
  call.carries = carries.memory.get();
  module_->launch_with("primtune_fold_values", grid_for(call), call);
  module_->launch_with("primtune_drop_chunk", grid_for(call), call);
}

} // namespace primtune
