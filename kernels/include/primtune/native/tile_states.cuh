// What tiles tell each other through temporary storage.
#pragma once

#include "hardware.cuh"
#include "warp.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native {

using Word = unsigned long long;

inline constexpr int sector_bytes = 32;

// Each word has the status beside seven bytes of the carry, so a reader needs no fence: words of one status are of one
// write. Tiles that share a sector of the L2 cache slow each other's polling, so each has at least one to itself.
template <class Carry, int EntryBytes> class TileStates {
  static constexpr int bytes_per_word = 7;
  static constexpr int status_shift = 8 * bytes_per_word;
  static constexpr Word carry_bits = (Word{1} << status_shift) - 1;
  static constexpr int carry_bytes = sizeof(Carry);
  static constexpr int used_words = (carry_bytes + bytes_per_word - 1) / bytes_per_word;
  static_assert(used_words * sizeof(Word) <= EntryBytes && EntryBytes % sector_bytes == 0);

public:
  // They share no bit, so words of two writes have only `empty` in common.
  enum Status : unsigned { empty = 0, own = 1, inclusive = 2 };

  struct State {
    Status status;
    Carry carry;
  };

  explicit PRIMTUNE_DEVICE TileStates(Word* storage) : storage_(storage) {}

  PRIMTUNE_DEVICE void clear(int tile) const {
    constexpr int words_per_sector = sector_bytes / sizeof(Word);
#pragma unroll
    for (int i = 0; i < used_words; i += words_per_sector) {
      store_pair(at(tile) + i, 0, 0);
      store_pair(at(tile) + i + 2, 0, 0);
    }
  }

  PRIMTUNE_DEVICE void publish(int tile, Status status, const Carry& carry) const {
    const auto pieces = Pieces<Carry>::of(carry);
    Word made[used_words + 1]{};
#pragma unroll
    for (int i = 0; i < Pieces<Carry>::count; ++i) {
      made[word_of(i)] |= Word{pieces.words[i]} << shift_of(i);
      made[word_of(i) + 1] |= Word{pieces.words[i]} >> (status_shift - shift_of(i));
    }
    const auto word = [&](int i) { return (made[i] & carry_bits) | (Word{status} << status_shift); };
#pragma unroll
    for (int i = 0; i < used_words; i += 2) {
      i + 1 == used_words ? store_word(at(tile) + i, word(i)) : store_pair(at(tile) + i, word(i), word(i + 1));
    }
  }

  PRIMTUNE_DEVICE State read(int tile) const {
    Word found[used_words + 1]{};
#pragma unroll
    for (int i = 0; i < used_words; i += 2) {
      i + 1 == used_words ? load_word(at(tile) + i, found[i]) : load_pair(at(tile) + i, found[i], found[i + 1]);
    }
    const auto status_in = [&](int i) { return static_cast<Status>(found[i] >> status_shift); };
    unsigned statuses = status_in(0);
#pragma unroll
    for (int i = 1; i < used_words; ++i) {
      statuses &= status_in(i);
    }
    Pieces<Carry> pieces{};
#pragma unroll
    for (int i = 0; i < Pieces<Carry>::count; ++i) {
      pieces.words[i] = static_cast<unsigned>(((found[word_of(i)] & carry_bits) >> shift_of(i)) |
                                              (found[word_of(i) + 1] << (status_shift - shift_of(i))));
    }
    return {static_cast<Status>(statuses), pieces.value()};
  }

private:
  // Where a piece of the carry starts. It is moved by shifts, since copying bytes would put the words in local memory.
  static PRIMTUNE_DEVICE int word_of(int piece) { return 32 * piece / status_shift; }
  static PRIMTUNE_DEVICE int shift_of(int piece) { return 32 * piece % status_shift; }

  PRIMTUNE_DEVICE Word* at(int tile) const {
    return storage_ + (static_cast<Word>(tile) * (EntryBytes / sizeof(Word)));
  }

  Word* storage_;
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays)
