#include "window/kernels.hpp"

#ifdef __x86_64__

#include <cstring>

#include <immintrin.h>

namespace idemcat::window {
namespace {

/// Sixteen bytes, as a table for a byte shuffle or as the places that it picks.
using Lane = std::array<std::int8_t, 16>;
/// As a place, makes the shuffle give zero.
constexpr std::int8_t kNone = -1;

[[gnu::target("avx2")]] __m256i loadLanes(const void* low, const void* high) {
  return _mm256_loadu2_m128i(static_cast<const __m128i*>(high), static_cast<const __m128i*>(low));
}

[[gnu::target("avx2")]] __m256i lookUp(const Lane& table, __m256i places) {
  return _mm256_shuffle_epi8(loadLanes(table.data(), table.data()), places);
}

[[gnu::target("avx2")]] __m256i pick(__m256i bytes, const Lane& low, const Lane& high) {
  return _mm256_shuffle_epi8(bytes, loadLanes(low.data(), high.data()));
}

[[gnu::target("avx2")]] __m256i isAtMost(__m256i bytes, char limit) {
  return _mm256_cmpeq_epi8(_mm256_min_epu8(bytes, _mm256_set1_epi8(limit)), bytes);
}

// See ASCII as rows of sixteen. For each column, a bit for each row that has a digit there.
constexpr Lane kRowsWithDigit = [] {
  Lane rows{};
  for (const char digit : kBase64Digits) {
    rows[digit % 16] = static_cast<std::int8_t>(rows[digit % 16] | 1 << (digit / 16));
  }
  return rows;
}();
constexpr Lane kRowBits{1, 2, 4, 8, 16, 32, 64, -128};
/// What turns the digits of each row into their values, for all but '_'.
constexpr Lane kRowShifts{0, 0, 62 - '-', 52 - '0', -'A', -'A', 26 - 'a', 26 - 'a'};

[[gnu::target("avx2")]] std::size_t decodeBase64Avx2(std::string_view text, std::uint8_t* bytes) {
  constexpr Lane kBigEndian{2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, kNone, kNone, kNone, kNone};
  const __m256i nibble = _mm256_set1_epi8(0x0f);
  std::size_t at = 0;
  // A step turns 32 characters into 24 bytes but stores 32, so it stays clear of the end.
  for (; at + 44 <= text.size(); at += 32, bytes += 24) {
    const __m256i chars = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&text[at]));
    const __m256i rows = _mm256_and_si256(_mm256_srli_epi16(chars, 4), nibble);
    const __m256i known = _mm256_and_si256(lookUp(kRowsWithDigit, chars), lookUp(kRowBits, rows));
    if (_mm256_movemask_epi8(_mm256_cmpeq_epi8(known, _mm256_setzero_si256())) != 0) {
      break;
    }
    const __m256i values =
        _mm256_blendv_epi8(_mm256_add_epi8(chars, lookUp(kRowShifts, rows)), _mm256_set1_epi8(63),
                           _mm256_cmpeq_epi8(chars, _mm256_set1_epi8('_')));
    const __m256i pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(0x0140));
    const __m256i groups = _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x0001'1000));
    const __m256i packed = _mm256_permutevar8x32_epi32(pick(groups, kBigEndian, kBigEndian),
                                                       _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(bytes), packed);
  }
  return at + portableKernels().decodeBase64(text.substr(at), bytes);
}

/// What turns a value into its digit: by range, for A-Z, a-z, each of 0-9, '-' and '_'.
constexpr Lane kRangeShifts = [] {
  Lane shifts{'A', 'a' - 26};
  for (int value = 52; value < 64; ++value) {
    shifts[value - 50] = static_cast<std::int8_t>(kBase64Digits[value] - value);
  }
  return shifts;
}();

[[gnu::target("avx2")]] void encodeBase64Avx2(std::span<const std::uint8_t> bytes, char* text) {
  // Each group of three bytes becomes two 16-bit words that hold two values each.
  constexpr Lane kWords{1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10};
  // A step turns 24 bytes into 32 characters but loads 28.
  for (; bytes.size() >= 28; bytes = bytes.subspan(24), text += 32) {
    const __m256i words = pick(loadLanes(bytes.data(), &bytes[12]), kWords, kWords);
    // The multiplications are shifts by a different count for each of the two words.
    const __m256i firsts = _mm256_mulhi_epu16(
        _mm256_and_si256(words, _mm256_set1_epi32(0x0fc0'fc00)), _mm256_set1_epi32(0x0400'0040));
    const __m256i seconds = _mm256_mullo_epi16(
        _mm256_and_si256(words, _mm256_set1_epi32(0x003f'03f0)), _mm256_set1_epi32(0x0100'0010));
    const __m256i values = _mm256_or_si256(firsts, seconds);
    const __m256i ranges = _mm256_sub_epi8(_mm256_subs_epu8(values, _mm256_set1_epi8(51)),
                                           _mm256_cmpgt_epi8(values, _mm256_set1_epi8(25)));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(text),
                        _mm256_add_epi8(values, lookUp(kRangeShifts, ranges)));
  }
  portableKernels().encodeBase64(bytes, text);
}

[[gnu::target("avx2")]] bool parseKeyAvx2(const std::uint8_t* text, Key& key) {
  // The 16 digits of each half span more than a lane, so the last come from a second load.
  constexpr Lane kFirstHalf{0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 14, 15, kNone, kNone};
  constexpr Lane kSecondHalf{0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, kNone, kNone};
  const __m256i chars =
      _mm256_blend_epi16(pick(loadLanes(text, text + 19), kFirstHalf, kSecondHalf),
                         loadLanes(text + 2, text + 20), 0x80);
  const __m256i digits = _mm256_sub_epi8(chars, _mm256_set1_epi8('0'));
  const __m256i letters =
      _mm256_sub_epi8(_mm256_or_si256(chars, _mm256_set1_epi8(0x20)), _mm256_set1_epi8('a'));
  const __m256i isDigit = isAtMost(digits, 9);
  const __m256i values =
      _mm256_blendv_epi8(_mm256_add_epi8(letters, _mm256_set1_epi8(10)), digits, isDigit);
  const __m256i bytes = _mm256_maddubs_epi16(values, _mm256_set1_epi16(0x0110));
  _mm_storeu_si128(
      reinterpret_cast<__m128i*>(key.bytes.data()),
      _mm_packus_epi16(_mm256_castsi256_si128(bytes), _mm256_extracti128_si256(bytes, 1)));
  return _mm256_movemask_epi8(_mm256_or_si256(isDigit, isAtMost(letters, 5))) == -1 &&
         hasHyphens(text);
}

[[gnu::target("avx2")]] void formatKeyAvx2(const Key& key, std::uint8_t* text) {
  const __m256i bytes =
      _mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(key.bytes.data())));
  const __m256i nibbles =
      _mm256_and_si256(_mm256_or_si256(_mm256_srli_epi16(bytes, 4), _mm256_slli_epi16(bytes, 8)),
                       _mm256_set1_epi8(0x0f));
  std::array<char, 32> digits;
  _mm256_storeu_si256(
      reinterpret_cast<__m256i*>(digits.data()),
      _mm256_shuffle_epi8(loadLanes(kHexDigits.data(), kHexDigits.data()), nibbles));
  std::memcpy(text, digits.data(), 8);
  std::memcpy(text + 9, &digits[8], 4);
  std::memcpy(text + 14, &digits[12], 4);
  std::memcpy(text + 19, &digits[16], 4);
  std::memcpy(text + 24, &digits[20], 12);
  for (const std::size_t place : kHyphenPlaces) {
    text[place] = '-';
  }
}

}  // namespace

const Kernels& kernels() {
  static constexpr Kernels kAvx2{decodeBase64Avx2, encodeBase64Avx2, parseKeyAvx2, formatKeyAvx2};
  return __builtin_cpu_supports("avx2") ? kAvx2 : portableKernels();
}

}  // namespace idemcat::window

#else

const idemcat::window::Kernels& idemcat::window::kernels() {
  return portableKernels();
}

#endif
