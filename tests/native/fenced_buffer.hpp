#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace primtune::native::testing {

// Poisoned items that touch a forbidden page at one end, so that even a read past that end stops the program. An
// odd `place` chooses the far end, where the alignment is whatever the size makes it.
template <class T> class FencedBuffer {
public:
  FencedBuffer(std::size_t size, unsigned place) : usable_(((size * sizeof(T) / page_) + 1) * page_) {
    void* mapped = mmap(nullptr, usable_ + (2 * page_), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    first_ = static_cast<unsigned char*>(mapped) + page_;
    if (mapped == MAP_FAILED || mprotect(first_, usable_, PROT_READ | PROT_WRITE) != 0) {
      throw std::bad_alloc();
    }
    std::fill_n(first_, usable_, poison);
    items_ = {reinterpret_cast<T*>(first_ + (place % 2 == 1 ? usable_ - (size * sizeof(T)) : 0)), size};
  }

  FencedBuffer(const std::vector<T>& contents, unsigned place) : FencedBuffer(contents.size(), place) {
    std::ranges::copy(contents, items_.begin());
  }

  FencedBuffer(const FencedBuffer&) = delete;
  FencedBuffer& operator=(const FencedBuffer&) = delete;
  ~FencedBuffer() { munmap(first_ - page_, usable_ + (2 * page_)); }

  [[nodiscard]] T* data() const { return items_.data(); }

  // Bit for bit, and with nothing written around them.
  [[nodiscard]] bool holds(const std::vector<T>& expected) const {
    const auto is_poison = [](unsigned char byte) { return byte == poison; };
    auto* begin = reinterpret_cast<unsigned char*>(items_.data());
    return std::ranges::equal(std::as_bytes(items_), std::as_bytes(std::span(expected))) &&
           std::all_of(first_, begin, is_poison) &&
           std::all_of(begin + items_.size_bytes(), first_ + usable_, is_poison);
  }

private:
  static constexpr unsigned char poison = 0xa5;

  std::size_t page_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::size_t usable_;
  unsigned char* first_ = nullptr;
  std::span<T> items_;
};

} // namespace primtune::native::testing
