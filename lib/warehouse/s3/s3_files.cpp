#include "warehouse/s3/s3_files.hpp"

#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "warehouse/location.hpp"
#include "warehouse/s3/client.hpp"
#include "warehouse/side_by_side.hpp"

namespace idemcat::warehouse::s3 {
namespace {

constexpr std::size_t kRequestsAtOnce = 16;
constexpr long kPreconditionFailed = 412;

class S3Files final : public Files {
 public:
  S3Files(Settings settings, Duration patience)
      : settings_(std::move(settings)), client_("s3", settings_, patience) {}

  void create(std::span<const NewFile> files) override {
    sideBySide(files.size(), kRequestsAtOnce, [&](std::size_t index) { put(files[index]); });
  }

  std::optional<std::string> read(const std::string& location, std::size_t limit) override {
    Reply reply = send({.method = "GET", .url = urlOf(location), .limit = limit});
    if (reply.isTooLong) {
      fail(ErrorCode::invalid, "{} is not a file of at most {} MiB", location, limit >> 20U);
    }
    if (reply.code == "NoSuchKey") {
      return std::nullopt;
    }
    requireSuccess(reply, "read", location);
    return std::move(reply.body);
  }

  void list(const std::string& folder, const std::function<void(ListedFile)>& visit) override {
    const std::string start = below(folder, "");
    const auto [bucket, prefix] = objectAt(start);
    for (std::string resume;;) {
      const Reply reply =
          send({"GET", fmt::format("{}/?{}encoding-type=url&list-type=2&prefix={}",
                                   settings_.urlOf(bucket), resume, escaped(prefix))});
      requireSuccess(reply, "list", folder);
      pugi::xml_document document;
      const pugi::xml_node page = rootOf(reply, "ListBucketResult", document);
      const bool isEscaped = std::string_view(page.child_value("EncodingType")) == "url";
      for (const pugi::xml_node object : page.children("Contents")) {
        const std::string_view spelt = object.child_value("Key");
        if (const std::string key = isEscaped ? unescaped(spelt) : std::string(spelt);
            key.starts_with(prefix)) {
          visit({start + key.substr(prefix.size()), object.child("Size").text().as_ullong(),
                 parseTimestamp(object.child_value("LastModified"))});
        }
      }
      const std::string_view token = page.child_value("NextContinuationToken");
      if (!page.child("IsTruncated").text().as_bool()) {
        return;
      }
      if (token.empty()) {
        fail(ErrorCode::storage, "cannot list {}: S3 gave a part, and no way to the rest", folder);
      }
      resume = fmt::format("continuation-token={}&", escaped(token));
    }
  }

  // One request each: deleting many at once needs a checksum, on which servers differ.
  void remove(std::span<const std::string> locations) override {
    sideBySide(locations.size(), kRequestsAtOnce, [&](std::size_t index) {
      if (const Reply reply = send({"DELETE", urlOf(locations[index])});
          reply.code != "NoSuchKey") {
        requireSuccess(reply, "delete", locations[index]);
      }
    });
  }

 private:
  void put(const NewFile& file) {
    const Reply reply = send({"PUT",
                              urlOf(file.location),
                              {"If-None-Match: *", "Content-Type: application/json"},
                              file.contents});
    if (reply.status != kPreconditionFailed) {
      requireSuccess(reply, "write", file.location);
      return;
    }
    // It is ours if the answer to an earlier try was lost.
    const Reply there =
        send({.method = "GET", .url = urlOf(file.location), .limit = file.contents.size()});
    if (!there.isTooLong) {
      requireSuccess(there, "write", file.location);
    }
    if (there.isTooLong || there.body != file.contents) {
      fail(ErrorCode::storage, "cannot write {}: another file is there", file.location);
    }
  }

  [[nodiscard]] Reply send(Call call) const {
    call.headers.emplace_back("x-amz-content-sha256: UNSIGNED-PAYLOAD");
    return client_.send(call);
  }

  [[nodiscard]] std::string urlOf(const std::string& location) const {
    const auto [bucket, key] = objectAt(location);
    std::string url = settings_.urlOf(bucket);
    for (const std::string_view part : split(key, '/')) {
      url.append("/").append(escaped(part));
    }
    return url;
  }

  void requireSuccess(const Reply& reply, std::string_view verb,
                      const std::string& location) const {
    if (!reply.isSuccess()) {
      fail(ErrorCode::storage, "cannot {} {} at {}: {}", verb, location,
           settings_.endpoint.empty() ? "AWS" : settings_.endpoint, reply.trouble);
    }
  }

  Settings settings_;
  Client client_;
};

}  // namespace

std::unique_ptr<Files> openFiles(const Properties& catalog, Duration patience) {
  return std::make_unique<S3Files>(Settings::of(catalog), patience);
}

}  // namespace idemcat::warehouse::s3
