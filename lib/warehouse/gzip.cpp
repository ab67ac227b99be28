#include "warehouse/gzip.hpp"

#include <memory>
#include <new>

#define ZLIB_CONST
#include <zlib.h>

#include "base/fail.hpp"

namespace idemcat::warehouse {
namespace {

constexpr int kGzipOnly = 16;

}  // namespace

bool isGzip(std::string_view bytes) {
  return bytes.starts_with("\x1f\x8b");
}

std::string gunzip(std::string_view bytes, std::size_t limit) {
  constexpr uInt kChunkBytes = 1U << 16U;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size())};
  if (inflateInit2(&stream, MAX_WBITS + kGzipOnly) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::string text;
  std::string chunk(kChunkBytes, '\0');
  for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in > 0;) {
    if (status == Z_STREAM_END) {
      inflateReset(&stream);  // A file may have several members.
    }
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = kChunkBytes;
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      fail(ErrorCode::invalid, "its gzip data is damaged: {}",
           stream.msg != nullptr ? stream.msg : "it ends too soon");
    }
    text.append(chunk, 0, kChunkBytes - stream.avail_out);
    if (text.size() > limit) {
      fail(ErrorCode::invalid, "it holds more than {} MiB once it is uncompressed", limit >> 20U);
    }
  }
  return text;
}

std::string gzip(std::string_view text) {
  constexpr int kUsualMemory = 8;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(text.data()),
                  .avail_in = static_cast<uInt>(text.size())};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + kGzipOnly, kUsualMemory,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  std::string bytes(deflateBound(&stream, text.size()), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  deflate(&stream, Z_FINISH);  // With that much room it cannot fail.
  bytes.resize(stream.total_out);
  return bytes;
}

}  // namespace idemcat::warehouse
